package claims

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

const (
	// maxContext is the most bytes of a lead-in or column header that a
	// statement repeats, and maxLeadIns the most lead-ins: both keep the
	// output linear in the input.
	maxContext = 400
	maxLeadIns = 4
)

// emptyWords say nothing of a lead-in's subject.
var emptyWords = words.Set(`a an the this these those some few my our your i you it of to in on from for and as so are is be s here below
	what found find following follows based according provided given available relevant key main brief short quick
	source sources passage passages document documents context text information details answer question summary overview points steps
	say says state states mention mentions note notes list quoted sure certainly example no chat model set also however additionally`)

func isEmptyLeadIn(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlnum(r) }) {
		if !emptyWords[strings.ToLower(word)] {
			return false
		}
	}
	return true
}

// leadIn is a sentence whose words and citations reach into the list or table under it.
type leadIn struct {
	words   string
	depth   int
	sources []int
	// unfinished marks one like "The fee is:", which the next line completes whatever its form.
	unfinished bool
	// quotes marks one that introduces a quotation.
	quotes bool
}

// isUnfinished reports a lead-in that ends in its verb.
func isUnfinished(leadIn string) bool {
	return verbs.Get(lastWord(strings.TrimRight(leadIn, ":： "), ""))
}

// withoutOpening drops "Based on the provided passages, ", which no source could support.
func withoutOpening(prose string) string {
	opening, rest, ok := strings.Cut(prose, ", ")
	if !ok || rest == "" || !strings.HasPrefix(opening, "Based on") && !strings.HasPrefix(opening, "According to") ||
		!isEmptyLeadIn(opening) {
		return prose
	}
	if first := rest[0]; 'a' <= first && first <= 'z' {
		return strings.ToUpper(rest[:1]) + rest[1:]
	}
	return rest
}

func newLeadIn(s ground.Segment, statement string, quotes bool) leadIn {
	l := leadIn{sources: sourcesOf(s), unfinished: isUnfinished(statement), quotes: quotes}
	if s.Block == ground.InList {
		l.depth = s.Depth
	}
	introduces := quotes || strings.ContainsRune(":：", lastRune(statement)) || s.Block == ground.InList
	if introduces && s.Kind != ground.Admission && !namesOnlySources(s) && !onlyDisagrees(statement) {
		l.words = subjectOf(statement)
	}
	return l
}

// subjectOf drops a lead-in's empty opening: "Based on the sources, here are".
func subjectOf(statement string) string {
	if isEmptyLeadIn(statement) {
		return ""
	}
	if opening, rest, ok := strings.Cut(statement, ", "); ok && isEmptyLeadIn(opening) {
		statement = rest
	}
	for _, opening := range []string{"Here are ", "here are ", "Here is ", "here is ", "Here's ", "here's "} {
		statement = strings.TrimPrefix(statement, opening)
	}
	return tail(strings.TrimRight(statement, ":：, ")) + ":"
}

func tail(text string) string {
	if len(text) <= maxContext {
		return text
	}
	return strings.ToValidUTF8(text[len(text)-maxContext:], "")
}

func (l leadIn) covers(s ground.Segment) bool {
	return l.quotes && (s.Block == ground.InParagraph || s.Block == ground.InQuote) || l.unfinished && s.Block == ground.InParagraph || s.Block == ground.InList && s.Depth > l.depth ||
		l.depth == 0 && (s.Block == ground.InTableHead || s.Block == ground.InTableRow || s.Block == ground.InQuote)
}

func sourcesOf(s ground.Segment) []int {
	var sources []int
	for _, marker := range s.Markers {
		sources = append(sources, marker.Sources...)
	}
	return distinct(sources[:min(len(sources), maxSources)])
}

func (r *reader) withLeadIns(statement string) string {
	for _, l := range slices.Backward(r.leadIns) {
		if l.words != "" {
			statement = l.words + " " + statement
		}
	}
	return statement
}

// inherited returns, as an empty marker at pos, the citations of the nearest
// header or lead-in that has any.
func (r *reader) inherited(pos int) []ground.Marker {
	sources := r.table.sources
	for i := len(r.leadIns) - 1; i >= 0 && sources == nil; i-- {
		sources = r.leadIns[i].sources
	}
	if sources == nil {
		return nil
	}
	return []ground.Marker{{Span: ground.Span{Start: pos, End: pos}, Sources: slices.Clone(sources)}}
}

type table struct {
	headers []string
	sources []int
}

func (t *table) setHeader(s ground.Segment) {
	if strings.Trim(s.Text, "|-: \t>") != "" {
		t.headers, t.sources = cellsOf(s.Text), sourcesOf(s)
	}
}

// statement reads a row as "Plan: Basic; Fee: $20."
func (t *table) statement(row string) string {
	var facts []string
	for i, cell := range cellsOf(row) {
		if cell == "" {
			continue
		}
		if i < len(t.headers) && t.headers[i] != "" {
			cell = tail(t.headers[i]) + ": " + cell
		}
		facts = append(facts, cell)
	}
	return strings.TrimSuffix(strings.Join(facts, "; "), ".") + "."
}

func cellsOf(row string) []string {
	const pipe = "\x00"
	cells := strings.Split(strings.TrimPrefix(strings.ReplaceAll(row, `\|`, pipe), "|"), "|")
	for i, cell := range cells {
		cells[i] = plain(strings.ReplaceAll(cell, pipe, "|"))
	}
	return cells
}

// textOf returns the sentence without its marks; prose marks are its own words, and stay.
func textOf(s ground.Segment) string {
	s.Markers = slices.DeleteFunc(slices.Clone(s.Markers), func(m ground.Marker) bool { return m.Prose })
	raw, body := s.Without(everySource)
	return raw[body.Start:body.End]
}

// plain returns Markdown as one line of prose: no emphasis, backticks or link targets.
func plain(text string) string {
	if isPlain(text) {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.FieldsFunc(unmark(text), isWhite), " ")
}

func isPlain(text string) bool {
	for i := range len(text) {
		switch b := text[i]; b {
		case '*', '_', '`', '[', '<':
			return false
		default:
			if b < ' ' || b > '~' || b == ' ' && i > 0 && text[i-1] == ' ' {
				return false
			}
		}
	}
	return true
}

func unmark(text string) string {
	out := make([]byte, 0, len(text))
	v := wholeView(text)
	inCode, linkStart := false, -1
	for i := 0; i < len(text); {
		b, stop := text[i], i+1
		switch {
		case b == '`':
			inCode, stop = !inCode, v.skipAny(i, "`")
		case inCode:
			out = append(out, b)
		case b == '*' || b == '_':
			stop = v.skipAny(i, text[i:i+1])
			before, after := lastRune(text[:i]), v.at(stop)
			if isAlnum(before) && isAlnum(after) && (b == '_' || stop == i+1) || before == ' ' && after == ' ' {
				out = append(out, text[i:stop]...) // a name or a product, not emphasis
			}
		case b == '\n' || b == '\r':
			out, stop = append(out, ' '), v.skipAny(i, "\r\n> ")
		case v.has(i, "<br>"):
			out, stop = append(out, ' '), i+len("<br>")
		case linkStart >= 0 && v.has(i, "]("):
			out = slices.Delete(out, linkStart, linkStart+1)
			linkStart, stop = -1, v.skip(i, func(r rune) bool { return r != ')' && !isWhite(r) })
			if v.at(stop) == ')' {
				stop++
			}
		default:
			if b == '[' {
				linkStart = len(out)
			}
			out = append(out, b)
		}
		i = stop
	}
	return string(out)
}
