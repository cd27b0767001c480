package document

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

type markdown struct {
	source []byte
	blocks []Block
}

// The parser's time grows with the square of these, within one line.
const (
	maxNesting = 100
	maxLinks   = 1000
)

var containerMark = regexp.MustCompile(`>|(?:[-*+]|\d+[.)])[ \t]`)

func checkLines(content string) error {
	number := 0
	for l := range strings.Lines(content) {
		number++
		rest := strings.TrimLeft(l, ">-*+0123456789.) \t")
		if len(containerMark.FindAllString(l[:len(l)-len(rest)], maxNesting+1)) > maxNesting {
			return fmt.Errorf("line %d nests more than %d lists or quotations", number, maxNesting)
		}
		if strings.Count(l, "](") > maxLinks {
			return fmt.Errorf("line %d has more than %d links", number, maxLinks)
		}
	}
	return nil
}

func readMarkdown(content string) (Document, error) {
	if err := checkLines(content); err != nil {
		return Document{}, err
	}
	matter, body := splitFrontMatter(content)
	stated, err := readEdition(matter)
	if err != nil {
		return Document{}, err
	}
	m := markdown{source: []byte(body)}
	m.children(markdownParser.Parse(text.NewReader(m.source)), 0)
	return Document{Title: readTitle(matter), Edition: stated, Blocks: m.blocks}, nil
}

func (m *markdown) children(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			m.add(0, Block{Kind: Heading, Level: node.Level, Text: m.plain(node)})
		case *ast.Paragraph, *ast.TextBlock:
			m.add(depth, joinLines(m.lines(node))...)
		case *ast.List:
			m.list(node, depth+1)
		case *extast.Table:
			m.add(depth, m.table(node)...)
		case *ast.FencedCodeBlock:
			m.add(depth, Block{Kind: Verbatim, Text: strings.TrimSpace(string(node.Lines().Value(m.source)))})
		case *ast.CodeBlock:
			m.add(depth, Block{Kind: Verbatim, Text: strings.TrimSpace(string(node.Lines().Value(m.source)))})
		case *ast.HTMLBlock:
			markup := string(node.Lines().Value(m.source))
			if node.HasClosure() {
				markup += string(node.ClosureLine.Value(m.source))
			}
			m.add(depth, htmlBlocks(markup)...)
		default:
			m.children(node, depth)
		}
	}
}

func (m *markdown) add(depth int, blocks ...Block) {
	for _, block := range blocks {
		if block.Kind != Heading {
			block.Level += depth
		}
		if block.Text != "" {
			m.blocks = append(m.blocks, block)
		}
	}
}

func (m *markdown) list(list *ast.List, depth int) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		first := len(m.blocks)
		m.children(item, depth)
		if first < len(m.blocks) {
			block := &m.blocks[first]
			if block.Kind == Paragraph || block.Kind == Item {
				block.Kind, block.Level = Item, depth
			}
			if list.IsOrdered() {
				block.Text, block.Strong = fmt.Sprintf("%d%c %s", number, list.Marker, block.Text), 0
			}
		}
		number++
	}
}

func (m *markdown) table(node *extast.Table) []Block {
	var rows [][]string
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, m.plain(cell))
		}
		rows = append(rows, cells)
	}
	return table(rows[0], rows[1:])
}

func (m *markdown) plain(node ast.Node) string {
	var parts []string
	for _, l := range m.lines(node) {
		parts = append(parts, l.text)
	}
	return strings.Join(parts, " ")
}

func (m *markdown) lines(node ast.Node) []line {
	w := inlineWriter{source: m.source}
	w.children(node)
	w.endLine()
	return w.lines
}
