package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

// These bound what is repeated for each item of a list, and each row of a table.
const (
	maxLeadBytes   = 400
	maxHeaderBytes = 2000
)

type lineKind int

const (
	blankLine lineKind = iota
	textLine
	headingLine
	itemLine
	rowLine
	ruleLine
)

// block is a line, or the lines of one hard-wrapped paragraph, without its bullet.
type block struct {
	ground.Span
	kind   lineKind
	indent int
}

var (
	bullet = pattern.MustCompile(`^(?:[-*+•]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]{2,4})[.)])\x00*[ \t]`)
	field  = pattern.MustCompile(`^[\w\x00 ]{1,30}:`)
)

// proseSentences splits text or Markdown that stands at offset in a larger text.
func proseSentences(text string, offset int) []Sentence {
	masked := mask(text)
	var found []Sentence
	var leads leadIns
	var header []string
	blocks := blocksOf(masked)
	for i, b := range blocks {
		switch {
		case b.kind == ruleLine:
		case b.kind == rowLine && i+1 < len(blocks) && blocks[i+1].kind == ruleLine:
			header = cells(masked[b.Start:min(b.End, b.Start+maxHeaderBytes)])
			found = append(found, row(masked, b.Span, nil)...)
		case b.kind == rowLine:
			found = append(found, row(masked, b.Span, header)...)
		default:
			header = nil
			sentences := splitBlock(masked, b.Span, leads.over(b))
			if len(sentences) > 0 {
				leads.note(b, sentences[len(sentences)-1])
			}
			found = append(found, sentences...)
		}
	}
	for i := range found {
		found[i].Start += offset
		found[i].End += offset
	}
	return found
}

func blocksOf(masked string) []block {
	var blocks []block
	start, previous := 0, ""
	for line := range strings.Lines(masked) {
		b := classify(line, start)
		last := len(blocks) - 1
		switch {
		case b.kind == blankLine:
		case b.kind == textLine && last >= 0 && (blocks[last].kind == textLine || blocks[last].kind == itemLine) &&
			continues(previous, masked[b.Start:b.End]):
			blocks[last].End = b.End
		default:
			blocks = append(blocks, b)
		}
		start, previous = start+len(line), line
	}
	return blocks
}

func classify(line string, start int) block {
	line = strings.TrimRight(line, " \t\n")
	body := strings.TrimLeft(line, blanks+">")
	indent := strings.Count(line[:len(line)-len(body)], " ") + 4*strings.Count(line[:len(line)-len(body)], "\t")
	kind := textLine
	switch {
	case body == "":
		kind = blankLine
	case strings.Trim(body, "-=|: \x00") == "":
		kind = ruleLine
	case strings.HasPrefix(strings.TrimLeft(body, "#"), " "):
		kind, body = headingLine, strings.TrimLeft(body, "# ")
	case body[0] == '|':
		kind = rowLine
	case bullet.MatchString(body):
		kind, body = itemLine, body[len(bullet.FindString(body)):]
	case strings.Contains(body, " | "):
		kind = rowLine
	default:
		body = strings.TrimLeft(line, " \t>")
	}
	return block{ground.Span{Start: start + len(line) - len(body), End: start + len(line)}, kind, indent}
}

// continues reports whether a line break is only the wrapping of a paragraph.
func continues(previous, line string) bool {
	previous = strings.TrimRight(previous, blanks)
	if previous == "" || field.MatchString(line) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, blanks))
	lastWord := previous[strings.LastIndexByte(previous, ' ')+1:]
	const shortestWrap, longestWrap = 60, 120
	return unicode.IsLower(first) || stopWords[lastWord] || negations[lastWord] || strings.HasSuffix(lastWord, ",") ||
		shortestWrap <= len(previous) && len(previous) <= longestWrap && !strings.HasSuffix(lastWord, ":")
}

// leadIns is the stack of lines that introduce the lists now open.
type leadIns []leadIn

type leadIn struct {
	indent int
	text   string
}

// over returns the lead-in that governs b.
func (l *leadIns) over(b block) string {
	for len(*l) > 0 && (b.kind != itemLine || (*l)[len(*l)-1].indent >= b.indent) {
		*l = (*l)[:len(*l)-1]
	}
	if len(*l) == 0 {
		return ""
	}
	return (*l)[len(*l)-1].text
}

// note opens a list if b, whose last sentence is given, can introduce one.
func (l *leadIns) note(b block, last Sentence) {
	open := !strings.ContainsAny(last.Text[max(0, len(last.Text)-1):], ".!?;") && !last.Partial
	if !open && !strings.HasSuffix(last.Text, ":") {
		return
	}
	if b.kind != itemLine {
		b.indent = -1
	}
	*l = append(*l, leadIn{b.indent, tail(strings.TrimSuffix(last.String(), ":")) + ":"})
}

// tail returns as much of the end of text as a lead may hold.
func tail(text string) string {
	if len(text) <= maxLeadBytes {
		return text
	}
	_, rest, _ := strings.Cut(text[len(text)-maxLeadBytes:], " ")
	return rest
}

func cells(line string) []string {
	all := strings.Split(strings.Trim(line, "| \x00"), "|")
	for i, cell := range all {
		all[i] = unmask(cell)
	}
	return all
}

// row reads a table row with each cell after its column's name.
func row(masked string, span ground.Span, header []string) []Sentence {
	if whole := windows(masked, span, tail(strings.Join(header, ", "))); len(whole) != 1 {
		return whole
	}
	all := cells(masked[span.Start:span.End])
	for i := range min(len(all), len(header)) {
		if header[i] != "" && len(header[i])*len(all) <= 2*maxLeadBytes {
			all[i] = header[i] + ": " + all[i]
		}
	}
	return []Sentence{{Span: span, Text: strings.Join(all, "; ")}}
}
