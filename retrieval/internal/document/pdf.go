package document

import (
	"fmt"

	"plumbline/retrieval/internal/pdf"
)

func init() { readers[".pdf"] = readPDF }

func readPDF(data []byte) (Document, error) {
	file, err := pdf.Read(data)
	if err != nil {
		return Document{}, err
	}
	if n := len(file.Scanned); n > 0 {
		return Document{}, fmt.Errorf("the PDF is partly scanned, with no text on %d of its pages, first on page %d: run OCR on it, or remove them", n, file.Scanned[0])
	}
	var doc Document
	for _, p := range file.Paragraphs {
		block := Block{Text: p.Text, Strong: p.Strong, Page: p.Page}
		switch {
		case p.Heading > 0:
			block.Kind, block.Level, block.Strong = Heading, p.Heading, 0
		case p.Bullet || p.Strong == 0 && numbering.MatchString(p.Text):
			block.Kind, block.Level = Item, 1
		}
		doc.Blocks = append(doc.Blocks, block)
	}
	return doc, nil
}
