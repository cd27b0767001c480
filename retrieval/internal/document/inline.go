package document

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)
	alertMark      = regexp.MustCompile(`^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]$`)
)

// inlineWriter renders inline Markdown as lines of plain text.
type inlineWriter struct {
	source []byte
	lines  []line
	text   strings.Builder
	strong int
}

func (w *inlineWriter) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			w.write(node)
		case *ast.String:
			w.text.Write(node.Value)
		case *ast.AutoLink:
			w.text.Write(node.Label(w.source))
		case *ast.RawHTML:
			w.text.WriteString(inlineHTML(string(node.Segments.Value(w.source))))
		case *ast.Emphasis:
			opensLine := w.text.Len() == 0
			w.children(node)
			if opensLine && node.Level == 2 {
				w.strong = w.text.Len()
			}
		default:
			w.children(node)
		}
	}
}

func (w *inlineWriter) write(node *ast.Text) {
	value := string(node.Value(w.source))
	if !node.IsRaw() && strings.ContainsAny(value, `\&`) {
		value = escapeOrEntity.ReplaceAllStringFunc(value, func(s string) string {
			return html.UnescapeString(strings.TrimPrefix(s, `\`))
		})
	}
	w.text.WriteString(value)
	if node.SoftLineBreak() || node.HardLineBreak() {
		w.endLine()
	}
}

func (w *inlineWriter) endLine() {
	raw := w.text.String()
	if content := squeeze(raw); content != "" && !alertMark.MatchString(content) {
		w.lines = append(w.lines, line{text: content, strong: len(squeeze(raw[:w.strong]))})
	}
	w.text.Reset()
	w.strong = 0
}
