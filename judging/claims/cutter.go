package claims

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
)

// piece is a sentence or a line whose meaning has not been read yet.
type piece struct {
	raw          string
	line         line // that it stands in
	body         int
	startsLine   bool
	endsLine     bool
	next         line // the next that is not blank, if endsLine
	underlined   bool
	thinking     bool
	endsThinking bool
}

// cutter finds where pieces end. It moves in steps, each of which reads a
// bounded way ahead and is undone if the text runs out first.
type cutter struct {
	// These outlast a piece.
	line       line
	midLine    bool
	fence      string
	inTable    bool
	thinking   bool
	hasThought bool

	open sentence
}

// sentence is the progress through the piece being cut.
type sentence struct {
	begun    bool
	body     int
	pos      int
	ticks    int // length of the run that opened inline code
	brackets int
	parens   int
	quotes   int
	markEnd  int // where its last citation mark ends; 0 if none

	done         bool
	endsLine     bool
	next         line
	underlined   bool
	closedThink  bool
	endsThinking bool
}

// notable holds the bytes at which a step may have something to decide.
var notable = func() (table [256]bool) {
	for b := range table {
		table[b] = b >= utf8.RuneSelf || strings.ContainsRune("\r\n.!?`\"[]()<\\", rune(b))
	}
	return table
}()

// next returns the piece that opens text, once its end is certain. Until
// then, text may only grow between calls.
func (c *cutter) next(text string, final bool) (piece, bool) {
	for !c.open.done {
		for c.open.begun && c.open.pos < len(text) && !notable[text[c.open.pos]] {
			c.open.pos++
		}
		if !final && c.open.pos == len(text) {
			return piece{}, false
		}
		v := view{text: text, limit: c.open.pos + maxLookahead, final: final}
		before := *c
		if c.step(&v); v.starved {
			*c = before
			return piece{}, false
		}
	}
	return c.take(text), true
}

func (c *cutter) take(text string) piece {
	s := c.open
	p := piece{
		raw: text[:s.pos], line: c.line, body: s.body, startsLine: !c.midLine, endsLine: s.endsLine, next: s.next,
		underlined: s.underlined, thinking: c.thinking || s.closedThink, endsThinking: s.endsThinking,
	}
	switch {
	case p.thinking:
		c.line = line{}
	case c.fence == "":
		c.fence = c.line.fence
	case closesFence(p.raw, c.fence):
		c.fence = ""
	}
	c.midLine, c.open = !s.endsLine && !p.thinking, sentence{}
	return p
}

func (c *cutter) step(v *view) {
	s := &c.open
	if !s.begun {
		c.begin(v)
		return
	}
	r, size := v.peek(s.pos)
	switch {
	case r == end || isBreak(r):
		c.endLine(v)
	case r == '<' && s.ticks == 0 && c.line.block != ground.InCode && v.pastThinkTag(s.pos, "</") > s.pos:
		c.endThinking(v)
	case c.thinking || c.line.block == ground.InCode:
		s.pos += size
	case r == '`':
		s.passTicks(v)
	case s.ticks > 0:
		s.pos += size
	case isStop(r) && c.splitsSentences():
		c.stop(v)
	default:
		s.pass(v)
	}
}

func (c *cutter) splitsSentences() bool {
	return c.line.block == ground.InParagraph || c.line.block == ground.InList || c.line.block == ground.InQuote
}

func (c *cutter) begin(v *view) {
	s := &c.open
	s.begun = true
	switch {
	case c.thinking:
		return
	case c.fence != "":
		c.line = line{block: ground.InCode}
		return
	case !c.midLine:
		c.line = v.lineAt(0)
		s.body, s.pos = c.line.body, c.line.body
		c.placeInTable(v)
	}
	// A tag in the middle of a sentence is talk about tags: it must not hide the rest from the checks.
	if v.pastThinkTag(s.pos, "<") > s.pos {
		c.thinking, c.line = true, line{}
	}
}

func (c *cutter) placeInTable(v *view) {
	switch {
	case c.inTable && v.isTableRule(0):
		c.line.block, c.line.body, c.open.body = ground.InTableHead, 0, 0
	case c.inTable && c.line.block == ground.InParagraph &&
		v.at(v.skip(0, func(r rune) bool { return r != '|' && !isBreak(r) })) == '|':
		c.line.block = ground.InTableRow
	case c.line.block != ground.InTableRow:
		c.inTable = false
	}
}

// endThinking cuts at a closing tag. Only an answer's first tag may declare
// all before it to be reasoning; a later stray one is cut out alone.
func (c *cutter) endThinking(v *view) {
	s := &c.open
	s.done = true
	if !c.thinking && c.hasThought && s.pos > 0 {
		return
	}
	s.pos = v.pastThinkTag(s.pos, "</")
	s.closedThink, s.endsThinking = true, !c.thinking && !c.hasThought
	c.thinking, c.hasThought, c.inTable = false, true, false
}

// endLine ends the piece at a line break, unless the next line belongs to it.
func (c *cutter) endLine(v *view) {
	s := &c.open
	words := strings.TrimRightFunc(v.text[s.body:s.pos], isSpace)
	after := v.pastBreak(s.pos)
	if !c.thinking && words != "" && c.line.block != ground.InCode && c.line.block != ground.InRule {
		if resume := c.continuation(v, words, after); resume > after {
			s.pos, s.ticks = resume, 0
			return
		}
		if !c.inTable && !c.midLine && v.isTableRule(after) && strings.Contains(words, "|") {
			c.line.block, c.inTable = ground.InTableHead, true
		}
		s.next = v.nextLine(after)
		s.underlined = v.at(after) == '=' && v.isRule(after)
	}
	s.pos, s.done, s.endsLine = after, true, true
}

// continuation returns where the sentence goes on in the lines from start,
// or start if it does not.
func (c *cutter) continuation(v *view, words string, start int) int {
	if !c.splitsSentences() {
		return start
	}
	if stop := v.pastLoneMarks(start); stop > start {
		c.open.markEnd = stop
		return stop
	}
	next, last := v.lineAt(start), lastRune(words)
	if c.line.block == ground.InQuote && next.block == ground.InQuote && c.open.markEnd == 0 && last != ':' {
		return next.body
	}
	wrapped := (isAlnum(last) || last == ',') && unicode.IsLower(v.at(next.body)) || c.open.quotes > 0 && c.open.markEnd == 0
	if next.block == ground.InParagraph && wrapped && !v.isTableRule(start) {
		return next.body + v.firstPlain(next.body)
	}
	return start
}

// firstPlain is the size of the rune at i if passing over it decides nothing.
func (v *view) firstPlain(i int) int {
	if r, size := v.peek(i); isAlnum(r) {
		return size
	}
	return 0
}

// pastLoneMarks skips a line that holds nothing but citation marks, and the blank ones before it.
func (v *view) pastLoneMarks(start int) int {
	i := v.skip(start, func(r rune) bool { return isWhite(r) || r == '>' || r == '—' })
	stop := v.pastMarks(i)
	if stop == i {
		return start
	}
	if stop = v.skipAny(stop, ". \t"); !v.endsLine(stop) {
		return start
	}
	return stop
}

func (s *sentence) passTicks(v *view) {
	stop := v.skipAny(s.pos, "`")
	switch s.ticks {
	case 0:
		s.ticks = stop - s.pos
	case stop - s.pos:
		s.ticks = 0
	}
	s.pos = stop
}

// pass moves over one rune or mark, and notes what it opens or closes.
func (s *sentence) pass(v *view) {
	if _, stop := v.markAt(s.pos); stop > s.pos {
		s.pos, s.markEnd = stop, stop
		return
	}
	r, size := v.peek(s.pos)
	switch r {
	case '\\':
		if next := v.at(s.pos + 1); next == '`' || next == '"' {
			size++
		}
	case '[':
		s.brackets++
	case ']':
		s.brackets = max(0, s.brackets-1)
	case '(':
		s.parens++
	case ')':
		s.parens = max(0, s.parens-1)
	case '“', '«', '「':
		s.quotes++
	case '”', '»', '」':
		s.quotes = max(0, s.quotes-1)
	case '"':
		if s.opensQuote(v) {
			s.quotes++
		} else {
			s.quotes = max(0, s.quotes-1)
		}
	}
	s.pos += size
}

// opensQuote tells an opening straight quote from a closing one, and from inches.
func (s *sentence) opensQuote(v *view) bool {
	before := lastRune(v.text[:s.pos])
	afterGap := s.pos == s.body || isWhite(before) || before == '(' || s.quotes == 0 && !isAlnum(before) && !isStop(before)
	return afterGap && !isWhite(v.at(s.pos+1))
}
