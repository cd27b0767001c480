package document

import (
	"html"
	"regexp"
	"strings"
)

// The HTML that Markdown files embed. Anything else in angle brackets, such as
// "<your name>", is the writer's own text and stays.
var (
	markup    = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<(?:script|style)\b.*?(?:</(?:script|style)>|$)|</?[a-z][a-z0-9]*(?:\s(?:[^<>"]|"[^"<]*")*)?/?>`)
	tagName   = regexp.MustCompile(`^<(/?)([a-zA-Z0-9]+)`)
	inlineTag = regexp.MustCompile(`^(?:a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|mark|picture|q|s|samp|small|source|span|strike|strong|sub|sup|time|tt|u|var|wbr)$`)
	blockTag  = regexp.MustCompile(`^(?:article|aside|blockquote|body|br|caption|center|col|colgroup|dd|details|div|dl|dt|figcaption|figure|footer|h[1-6]|head|header|hr|html|iframe|li|main|nav|ol|p|pre|script|section|style|summary|table|tbody|td|tfoot|th|thead|tr|ul|video)$`)
)

func parseTag(tag string) (name string, closing bool) {
	match := tagName.FindStringSubmatch(tag)
	if match == nil {
		return "", false
	}
	return strings.ToLower(match[2]), match[1] != ""
}

// inlineHTML returns the text that stands for a tag or comment inside a line.
func inlineHTML(tag string) string {
	name, closing := parseTag(tag)
	switch {
	case name == "sup" && !closing:
		return "^" // or "$25" with footnote 1 would read "$251"
	case name == "del" || name == "s" || name == "strike":
		return "~~" // struck text must not read as if it stood
	case inlineTag.MatchString(name):
		return ""
	case blockTag.MatchString(name):
		return " "
	}
	return tag
}

// htmlReader gathers the blocks of a run of HTML.
type htmlReader struct {
	blocks []Block
	open   Block
	text   strings.Builder
	header []string
	rows   [][]string
	inCell bool
}

func htmlBlocks(source string) []Block {
	var r htmlReader
	end := 0
	for _, at := range markup.FindAllStringIndex(source, -1) {
		r.text.WriteString(html.UnescapeString(source[end:at[0]]))
		r.tag(source[at[0]:at[1]])
		end = at[1]
	}
	r.text.WriteString(html.UnescapeString(source[end:]))
	r.endTable()
	return r.blocks
}

func (r *htmlReader) tag(tag string) {
	name, closing := parseTag(tag)
	switch {
	case name == "table":
		r.endTable()
	case name == "tr" && !closing:
		r.flush()
		r.rows = append(r.rows, nil)
	case name == "td" || name == "th":
		r.flush()
		r.inCell = !closing && len(r.rows) > 0
		if name == "th" && len(r.rows) == 1 {
			r.header = []string{}
		}
	case r.inCell || name == "br" || !blockTag.MatchString(name):
		r.text.WriteString(inlineHTML(tag))
	default:
		r.flush()
		if !closing && name == "li" {
			r.open = Block{Kind: Item, Level: 1}
		} else if !closing && len(name) == 2 && name[0] == 'h' && name != "hr" {
			r.open = Block{Kind: Heading, Level: int(name[1] - '0')}
		}
	}
}

func (r *htmlReader) flush() {
	r.open.Text = squeeze(r.text.String())
	if r.inCell {
		last := len(r.rows) - 1
		r.rows[last] = append(r.rows[last], r.open.Text)
	} else if r.open.Text != "" {
		r.blocks = append(r.blocks, r.open)
	}
	r.open, r.inCell = Block{}, false
	r.text.Reset()
}

func (r *htmlReader) endTable() {
	r.flush()
	if r.header != nil {
		r.header, r.rows = r.rows[0], r.rows[1:]
	}
	r.blocks = append(r.blocks, table(r.header, r.rows)...)
	r.header, r.rows = nil, nil
}
