package document

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"golang.org/x/net/html"
)

var (
	listFormats = map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
	listStyle   = regexp.MustCompile(`list-style(?:-type)?\s*:\s*(?:(lower|upper)-(alpha|latin|roman)|(none))`)
)

func listFormat(n *html.Node) string {
	switch style := listStyle.FindStringSubmatch(attribute(n, "style")); {
	case style == nil:
		return listFormats[attribute(n, "type")]
	case style[3] != "":
		return "none"
	case style[2] == "roman":
		return style[1] + "Roman"
	default:
		return style[1] + "Letter"
	}
}

func isItem(n *html.Node) bool { return n.Data == "li" && !unread(n) }

func (p *page) list(list *html.Node, l look) {
	p.depth++
	number, step, format := 1, 1, listFormat(list)
	if hasAttribute(list, "reversed") {
		number, step = len(slices.DeleteFunc(slices.Collect(list.ChildNodes()), func(n *html.Node) bool { return !isItem(n) })), -1
	}
	number = integer(attribute(list, "start"), number)
	for n := range list.ChildNodes() {
		if !isItem(n) {
			p.node(n, l)
			continue
		}
		number = integer(attribute(n, "value"), number)
		blocks := p.within(n, l)
		if len(blocks) > 0 {
			first := &blocks[0]
			if first.Kind == Paragraph || first.Kind == Item {
				first.Kind, first.Level = Item, p.depth
			}
			if mark := numeral(number, cmp.Or(listFormat(n), format)); list.Data == "ol" && mark != "" {
				first.Text, first.Strong = mark+". "+first.Text, 0
			}
		}
		p.blocks = append(p.blocks, blocks...)
		number += step
	}
	p.flush()
	p.depth--
}

func (p *page) table(n *html.Node, l look) {
	var rows []gridRow
	for group := range n.ChildNodes() {
		if unread(group) {
			continue
		}
		if group.Data == "caption" {
			p.element(group, l)
			continue
		}
		for row := range group.ChildNodes() {
			if row.Data == "tr" && !unread(row) {
				rows = append(rows, p.row(row, l))
			}
		}
	}
	p.blocks = append(p.blocks, grid(rows, &p.repeated)...)
}

func (p *page) row(tr *html.Node, l look) gridRow {
	var row gridRow
	var names, values int
	for n := range tr.ChildNodes() {
		if n.Data != "td" && n.Data != "th" || unread(n) {
			continue
		}
		c := newCell(p.within(n, l), integer(attribute(n, "colspan"), 1))
		if c.below = integer(attribute(n, "rowspan"), 1) - 1; c.below == -1 {
			c.below = math.MaxInt
		}
		if n.Data == "th" {
			names++
		} else if c.text != "" || len(row.cells) > 0 {
			values++
		}
		row.cells = append(row.cells, c)
	}
	row.header = tr.Parent.Data == "thead" || tr.Parent.Data != "tfoot" && names > 0 && values == 0
	return row
}
