package document

import (
	"fmt"
	"strings"

	"plumbline/retrieval/internal/pdf"
)

func readPDF(data []byte) (Document, error) {
	file, err := pdf.Read(data)
	if err != nil {
		return Document{}, err
	}
	var r pdfReader
	for i, p := range file.Paragraphs {
		r.add(p, file.Paragraphs[i+1:])
	}
	doc := Document{Blocks: r.blocks}
	if n := len(file.Scanned); n > 0 {
		doc.Unread = fmt.Sprintf("the PDF is partly scanned, with no text on %d of its pages, first on page %d: "+
			"run OCR on it if they matter", n, file.Scanned[0])
	}
	return doc, nil
}

type pdfReader struct {
	blocks []Block
	// indents are those of the open lists; header is that of the open table.
	indents []float64
	header  []string
}

func (r *pdfReader) add(p pdf.Paragraph, after []pdf.Paragraph) {
	if strings.Contains(p.Text, "\t") {
		r.row(p, after)
		return
	}
	r.header = nil
	block := Block{Text: p.Text, Strong: p.Strong, Page: p.Page}
	switch {
	case p.Heading > 0:
		block.Kind, block.Level, block.Strong, r.indents = Heading, p.Heading, 0, nil
	case p.Bullet || p.Strong == 0 && numbering.MatchString(p.Text):
		const slack = 9 // points: numbers are often aligned on their right
		for len(r.indents) > 0 && r.indents[len(r.indents)-1] > p.Indent-slack {
			r.indents = r.indents[:len(r.indents)-1]
		}
		r.indents = append(r.indents, p.Indent)
		block.Kind, block.Level = Item, len(r.indents)
	case len(r.indents) > 0 && p.Indent <= r.indents[0]:
		r.indents = nil
	}
	r.blocks = append(r.blocks, block)
}

// row names cells by a bold row above them, but only while their number is the same.
func (r *pdfReader) row(p pdf.Paragraph, after []pdf.Paragraph) {
	cells := strings.Split(p.Text, "\t")
	isBold := func(p pdf.Paragraph) bool { return p.Strong == len(p.Text) }
	if isBold(p) && len(after) > 0 && !isBold(after[0]) && strings.Count(after[0].Text, "\t") == len(cells)-1 {
		r.header = cells
		return
	}
	if len(cells) != len(r.header) {
		r.blocks = append(r.blocks, Block{Kind: Row, Text: strings.Join(cells, " | "), Page: p.Page})
		return
	}
	for _, block := range table(r.header, [][]string{cells}) {
		block.Page = p.Page
		r.blocks = append(r.blocks, block)
	}
}
