package document

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

var (
	unreadTag   = regexp.MustCompile(`^(?:head|title|script|style|noscript|template|nav|svg|iframe|noframes|noembed|object|canvas|audio|video|select|datalist|textarea)$`)
	unreadRole  = regexp.MustCompile(`^(?:navigation|search|menu|menubar)$`)
	hidingStyle = regexp.MustCompile(`(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)`)
	sectionTag  = regexp.MustCompile(`^(?:address|fieldset|form|hgroup|legend|menu)$`)
)

func readHTML(data []byte) (Document, error) {
	// Editors change a file's encoding and leave its declaration, so Unicode is believed first.
	declared, name, _ := charset.DetermineEncoding(data, "")
	isUnicode := utf8.Valid(data) && name != "iso-2022-jp" || bytes.IndexByte(data, 0) >= 0
	if !isUnicode && name != "utf-8" && name != "windows-1252" {
		var err error
		if data, err = declared.NewDecoder().Bytes(data); err != nil {
			return Document{}, fmt.Errorf("the file is not in its declared encoding %s: %w", name, err)
		}
	}
	return decoded(readPage)(data)
}

// page gathers the blocks of an HTML file.
type page struct {
	blocks   []Block
	flow     flow
	depth    int
	repeated repeats
	// framed is set outside the page's main element, where a header or footer is the site's.
	framed bool
}

func readPage(source string) (Document, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return Document{}, fmt.Errorf("the HTML cannot be parsed: %w", err)
	}
	var doc Document
	var p page
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.Data == "title" && doc.Title == "":
			doc.Title = squeeze(clean(rawText(n)))
		case n.Data == "main":
			p.framed = true
		case n.Data == "link" && strings.EqualFold(attribute(n, "rel"), "canonical") && doc.Edition.URL == "":
			if address := strings.TrimSpace(attribute(n, "href")); len(address) <= maxEntry {
				_ = setField(&doc.Edition, "url", address) // a faulty link does not cost the page
			}
		}
	}
	doc.Blocks = p.within(root, look{})
	return doc, p.repeated.err()
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func rawText(n *html.Node) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Data == "br":
			text.WriteString("\n")
		case !unread(child):
			text.WriteString(rawText(child))
		}
	}
	return text.String()
}

// unread reports whether a node is no part of the text that a reader sees. Panels that a click opens are.
func unread(n *html.Node) bool {
	role := attribute(n, "role")
	switch {
	case n.Type != html.ElementNode, unreadTag.MatchString(n.Data), unreadRole.MatchString(role):
		return true
	case n.Data == "a" && strings.HasPrefix(attribute(n, "href"), "#") && n.FirstChild != nil:
		if mark := strings.TrimSpace(n.FirstChild.Data); n.FirstChild == n.LastChild && (mark == "¶" || mark == "#") {
			return true
		}
	case n.Data == "body", n.Data == "html", role == "tabpanel", role == "region", attribute(n, "hidden") == "until-found":
		return false
	}
	return hasAttribute(n, "hidden") || hidingStyle.MatchString(attribute(n, "style"))
}

func (p *page) flush() {
	for _, block := range p.flow.take() {
		block.Level += p.depth
		p.blocks = append(p.blocks, block)
	}
}

// within returns the blocks inside n, and leaves it to the caller to add them.
func (p *page) within(n *html.Node, l look) []Block {
	p.flush()
	outer := p.blocks
	p.blocks = nil
	p.children(n, l)
	p.flush()
	inner := p.blocks
	p.blocks = outer
	return inner
}

func (p *page) children(parent *html.Node, l look) {
	for n := range parent.ChildNodes() {
		p.node(n, l)
	}
}

func (p *page) node(n *html.Node, l look) {
	if n.Type == html.TextNode {
		p.flow.write(n.Data, l)
	} else if !unread(n) && (!p.framed || n.Data != "header" && n.Data != "footer") {
		p.element(n, l)
	}
}

func (p *page) element(n *html.Node, l look) {
	switch n.Data {
	case "b", "strong":
		l.bold = true
	case "del", "s", "strike":
		l.struck = true
	case "sup":
		l.raised = true
	case "br":
		p.flow.endLine()
		return
	case "img":
		p.flow.write(" "+attribute(n, "alt")+" ", l)
	case "main", "article":
		defer func(framed bool) { p.framed = framed }(p.framed)
		p.framed = false
	}
	if blockTag.MatchString(n.Data) || sectionTag.MatchString(n.Data) {
		p.flush()
		p.block(n, l)
		p.flush()
	} else {
		p.children(n, l)
	}
}

func (p *page) block(n *html.Node, l look) {
	var block Block
	switch n.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		block = Block{Kind: Heading, Level: int(n.Data[1] - '0'), Text: joinText(p.within(n, l))}
	case "pre":
		block = Block{Kind: Verbatim, Level: p.depth, Text: strings.TrimSpace(clean(rawText(n)))}
	case "ol", "ul":
		p.list(n, l)
	case "table":
		p.table(n, l)
	default:
		p.children(n, l)
	}
	if block.Text != "" {
		p.blocks = append(p.blocks, block)
	}
}
