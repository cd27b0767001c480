package claims

import (
	"strings"
	"unicode"

	"plumbline/ground"
)

// line is what the start of a line says about it.
type line struct {
	block          ground.Block
	indent         int
	level          int    // of a heading
	fence          string // the backticks or tildes that open code
	body           int    // where its words start
	quoted         bool   // it stands in a block quote
	opensWithQuote bool
	empty          bool // the answer has ended
}

// lineAt reads the Markdown that opens the line at start.
func (v *view) lineAt(start int) line {
	i := v.skip(start, isSpace)
	l := line{indent: i - start + 3*strings.Count(v.text[start:i], "\t"), empty: v.at(i) == end}
	if v.at(i) == '>' {
		l.block, l.quoted = ground.InQuote, true
		i = v.skipAny(i, "> \t")
	}
	if v.isRule(i) {
		l.block, l.body = ground.InRule, i
		return l
	}
	if after := v.pastBullet(i); after > i {
		l.block, i = ground.InList, after
	}
	l.body, l.opensWithQuote = i, isQuoteMark(v.at(v.skipAny(i, "*_")))
	switch first := v.at(i); first {
	case end, '\n', '\r':
		if l.block == ground.InParagraph {
			l.block = ground.InSpace
		}
	case '|':
		l.block = ground.InTableRow
	case '#':
		if stop := v.skipAny(i, "#"); stop-i <= 6 && isSpace(v.at(stop)) {
			l.block, l.level, l.body = ground.InHeading, stop-i, v.skip(stop, isSpace)
		}
	case '`', '~':
		stop := v.skipAny(i, string(first))
		if stop-i >= 3 && v.at(v.skip(stop, func(r rune) bool { return r != '`' && !isBreak(r) })) != '`' {
			l.block, l.fence = ground.InCode, v.text[i:stop]
		}
	}
	return l
}

// pastBullet skips "- ", "1. ", "**2.** ", "a) " or "- [x] ".
func (v *view) pastBullet(i int) int {
	first, size := v.peek(i)
	stop := i + size
	switch {
	case v.has(i, "**") && isDigit(v.at(i+2)):
		if stop = v.skip(i+2, isDigit); !v.has(stop, ".**") {
			return i
		}
		stop += len(".**")
	case strings.ContainsRune("-*+•◦▪‣–", first):
	case isDigit(first):
		if stop = v.skip(i, isDigit); stop-i > 3 || v.at(stop) != '.' && v.at(stop) != ')' {
			return i
		}
		stop++
	case 'a' <= first && first <= 'z' && (v.at(stop) == ')' || v.at(stop) == '.'):
		stop++
	default:
		return i
	}
	if !isSpace(v.at(stop)) {
		return i
	}
	stop = v.skip(stop, isSpace)
	if v.has(stop, "[ ] ") || v.has(stop, "[x] ") {
		stop += len("[x] ")
	}
	return stop
}

func (v *view) isRule(i int) bool {
	first := v.at(i)
	if !strings.ContainsRune("-*_=", first) {
		return false
	}
	stop := v.skip(i, func(r rune) bool { return r == first || isSpace(r) })
	return v.endsLine(stop) && strings.Count(v.text[i:stop], string(first)) >= 3
}

// isTableRule reports whether the line at i is the dashes under a table's header.
func (v *view) isTableRule(i int) bool {
	stop := v.skipAny(i, "|-: \t>")
	return v.endsLine(stop) && strings.Contains(v.text[i:stop], "|") && strings.Contains(v.text[i:stop], "-")
}

// nextLine reads the first line from i that is not blank.
func (v *view) nextLine(i int) line {
	for {
		l := v.lineAt(i)
		if l.block != ground.InSpace || l.empty {
			return l
		}
		i = v.pastBreak(l.body)
	}
}

// pastThinkTag skips opening ("<" or "</") and the rest of a think tag.
func (v *view) pastThinkTag(i int, opening string) int {
	if v.has(i, opening) {
		for _, name := range []string{"think>", "thinking>"} {
			if v.has(i+len(opening), name) {
				return i + len(opening) + len(name)
			}
		}
	}
	return i
}

// closesFence reports whether raw is the line that ends the code opened by fence.
func closesFence(raw, fence string) bool {
	raw = strings.TrimFunc(raw, func(r rune) bool { return r == '>' || unicode.IsSpace(r) })
	return strings.HasPrefix(raw, fence) && strings.Trim(raw, fence[:1]) == ""
}
