package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// longestHeading tells a heading from a clause, which contracts often set in a heading's style.
const longestHeading = 120

// wordReader gathers the blocks of a DOCX file, with tracked changes accepted.
type wordReader struct {
	styles wordStyles
	lists  wordLists
	// notes holds the footnotes and endnotes not yet referred to, by kind and id.
	notes     map[string]map[string]*element
	noteCount map[string]int
	title     string
	repeated  repeats
}

func readDOCX(data []byte) (Document, error) {
	p, err := openWordPackage(data)
	if err != nil {
		return Document{}, err
	}
	top := p.related("")
	main := cmp.Or(top["officeDocument"], "word/document.xml")
	related := p.related(main)
	part := func(kind string) *element { return p.part(cmp.Or(related[kind], "word/"+kind+".xml")) }
	r := wordReader{styles: index(part("styles"), "style", "styleId"), noteCount: map[string]int{}}
	r.lists = readWordLists(part("numbering"), r.styles)
	r.notes = map[string]map[string]*element{
		"footnoteReference": index(part("footnotes"), "footnote", "id"),
		"endnoteReference":  index(part("endnotes"), "endnote", "id"),
	}
	body, stated := p.part(main).find("body"), p.part(cmp.Or(top["core-properties"], "docProps/core.xml")).find("title")
	if p.err != nil {
		return Document{}, p.err
	}
	if body == nil {
		return Document{}, corruptWord(errors.New("it has no document body"))
	}
	blocks := r.blocks(body)
	if r.title == "" && stated != nil {
		r.title = squeeze(clean(string(stated.text)))
	}
	return Document{Title: r.title, Blocks: blocks}, r.repeated.err()
}

// content returns the children of e that a reader sees, with those of content controls and other wrappers.
func content(e *element) []*element {
	var found []*element
	for _, child := range e.all() {
		switch child.name {
		case "del", "moveFrom", "pPr", "rPr", "sdtPr", "rt":
		case "sdt", "sdtContent", "customXml", "ins", "moveTo":
			found = append(found, content(child)...)
		case "AlternateContent": // its branches say the same thing
			found = append(found, content(cmp.Or(child.find("Fallback"), child.find("Choice")))...)
		default:
			found = append(found, child)
		}
	}
	return found
}

// wordParagraph is a paragraph being read.
type wordParagraph struct {
	flow  flow
	style string
	// asides are the notes and text boxes that follow it.
	asides []wordAside
}

type wordAside struct {
	mark string
	body *element
}

func (r *wordReader) blocks(parent *element) []Block {
	var blocks []Block
	var p wordParagraph
	for _, e := range content(parent) {
		switch e.name {
		case "p":
			properties := e.find("pPr")
			if p.style = properties.value("pStyle"); strings.HasPrefix(r.styles.name(p.style), "toc ") {
				continue
			}
			r.inline(&p, e, look{})
			// A paragraph whose end is deleted runs on into the next.
			if properties.find("rPr", "del") == nil && properties.find("rPr", "moveFrom") == nil {
				blocks = append(blocks, r.finish(&p, properties)...)
			}
		case "tbl":
			blocks = append(append(blocks, r.finish(&p, nil)...), r.table(e)...)
		}
	}
	return append(blocks, r.finish(&p, nil)...)
}

func (r *wordReader) inline(p *wordParagraph, parent *element, l look) {
	for _, e := range content(parent) {
		switch e.name {
		case "r":
			property := func(name string) *element { return r.styles.runProperty(e.find("rPr"), p.style, name) }
			if !property("vanish").on() {
				struck := property("strike").on() || property("dstrike").on()
				r.inline(p, e, look{bold: property("b").on(), struck: struck, raised: property("vertAlign").value() == "superscript"})
			}
		case "t":
			p.flow.write(string(e.text), l)
		case "tab", "ptab":
			p.flow.write(" ", l)
		case "noBreakHyphen":
			p.flow.write("-", l)
		case "br", "cr":
			p.flow.endLine()
		case "footnoteReference", "endnoteReference":
			r.note(p, e, l)
		case "txbxContent":
			p.asides = append(p.asides, wordAside{body: e})
		default:
			r.inline(p, e, l)
		}
	}
}

func (r *wordReader) note(p *wordParagraph, reference *element, l look) {
	kind, id := reference.name, reference.attribute("id")
	body := r.notes[kind][id]
	if body == nil {
		return
	}
	delete(r.notes[kind], id) // or a note could refer to itself for ever
	r.noteCount[kind]++
	format := "decimal"
	if kind == "endnoteReference" {
		format = "lowerRoman"
	}
	mark := "^" + numeral(r.noteCount[kind], format)
	l.raised = false
	p.flow.write(mark, l)
	p.asides = append(p.asides, wordAside{mark, body})
}

// finish returns the blocks of a paragraph and its asides, and empties it.
func (r *wordReader) finish(p *wordParagraph, properties *element) []Block {
	blocks, asides := r.paragraph(&p.flow, properties), p.asides
	p.asides = nil
	for _, aside := range asides {
		if aside.mark == "" {
			blocks = append(blocks, r.blocks(aside.body)...)
			continue
		}
		notes := r.notes
		r.notes = nil // notes do not nest
		blocks = append(blocks, Block{Level: 1, Text: aside.mark + " " + joinText(r.blocks(aside.body))})
		r.notes = notes
	}
	return blocks
}

func (r *wordReader) paragraph(f *flow, properties *element) []Block {
	label, depth := r.lists.next(properties, r.styles)
	level := r.styles.headingLevel(properties)
	isTitle := r.styles.name(properties.value("pStyle")) == "title"
	if depth == 0 && level == 0 && !isTitle {
		return f.take()
	}
	block := f.takeWhole()
	if isTitle && r.title == "" {
		r.title = block.Text
	}
	if block.Text == "" && (label == "" || level == 0) || !r.repeated.add(len(label)) {
		return nil
	}
	isClause := len(block.Text) > longestHeading || depth > 1 && finished.MatchString(block.Text)
	if level > 0 && !isClause {
		return []Block{{Kind: Heading, Level: level, Text: strings.TrimSpace(label + " " + block.Text)}}
	}
	if depth > 0 {
		block.Kind, block.Level = Item, depth
	}
	if label != "" {
		block = numbered(block, label)
	}
	return []Block{block}
}

// numbered puts a list's number before its item. The number counts as bold if the whole item is.
func numbered(item Block, label string) Block {
	if integer(label, -1) >= 0 {
		label += "." // in place of the tab that sets a bare number off
	}
	bold := item.Strong == len(item.Text)
	if item.Text, item.Strong = label+" "+item.Text, 0; bold {
		item.Strong = len(item.Text)
	}
	return item
}

func (r *wordReader) table(e *element) []Block {
	var rows []gridRow
	for _, tr := range content(e) {
		if tr.name != "tr" || tr.find("trPr", "del") != nil {
			continue
		}
		row := gridRow{header: tr.find("trPr", "tblHeader").on() || len(rows) == 0 && r.stylesFirstRow(e.find("tblPr"))}
		if skipped := integer(tr.value("trPr", "gridBefore"), 0); skipped > 0 {
			row.cells = append(row.cells, newCell(nil, skipped))
		}
		for _, tc := range content(tr) {
			if tc.name == "tc" && tc.find("tcPr", "cellDel") == nil {
				c := newCell(r.blocks(tc), integer(tc.value("tcPr", "gridSpan"), 1))
				merge := tc.find("tcPr", "vMerge")
				c.continued = merge != nil && merge.value() != "restart"
				row.cells = append(row.cells, c)
			}
		}
		rows = append(rows, row)
	}
	return grid(rows, &r.repeated)
}

// stylesFirstRow reports whether a table shows its first row as a header. Word
// sets the switch on every new table, so it counts only if the style heeds it.
func (r *wordReader) stylesFirstRow(properties *element) bool {
	switched := properties.find("tblLook").attribute("firstRow")
	return (switched == "1" || switched == "true") && slices.ContainsFunc(r.styles[properties.value("tblStyle")].all(), func(e *element) bool {
		return e.name == "tblStylePr" && e.attribute("type") == "firstRow"
	})
}
