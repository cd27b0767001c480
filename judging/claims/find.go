package claims

import (
	"strings"
	"unicode"

	"plumbline/ground"
)

// opensWord holds the bytes after which a prose marker may start.
var opensWord = [256]bool{' ': true, '*': true, '_': true, '(': true, '\n': true}

// findMarkers returns the citations in raw[body], outside code and links.
func findMarkers(raw string, body ground.Span) []ground.Marker {
	var markers []ground.Marker
	v := wholeView(raw[:body.End])
	code := codeSpans{}
	markEnd := body.Start
	for i := body.Start; i < body.End; {
		b := raw[i]
		if b == ' ' || 'a' <= b && b <= 'z' && (!opensNoun[b] || i > body.Start && !opensWord[raw[i-1]]) {
			i++
			continue
		}
		v.limit = i + maxLookahead
		if b == '`' || b == '\\' && v.at(i+1) != '[' || b == ']' || b == ':' {
			i = v.pastLiteral(i, code)
			continue
		}
		var marker ground.Marker
		switch {
		case b == '[' || b == '\\' || b == '(' || b == "【"[0] || b == "［"[0]:
			if sources, stop := v.markAt(i); stop > i && (b != '[' || i == markEnd || !v.isIndex(i, stop)) {
				marker = ground.Marker{Span: ground.Span{Start: i, End: stop}, Sources: sources}
			}
		case b > ' ' && b <= 'z' && (i == body.Start || opensWord[raw[i-1]]):
			marker = v.proseAt(i)
		}
		if marker.Sources != nil && v.frame(&marker, body.Start, markEnd) {
			markers = append(markers, marker)
			i, markEnd = marker.End, marker.End
			continue
		}
		i++
	}
	return markers
}

// codeSpans holds the lengths of backtick runs known to have no partner.
type codeSpans map[int]bool

// pastLiteral skips inline code, an escape, a link's target or a URL at i; else one byte.
func (v *view) pastLiteral(i int, unclosed codeSpans) int {
	v.limit = len(v.text)
	switch {
	case v.has(i, "\\`"):
		return i + 2
	case v.has(i, "]("):
		return v.skip(i, func(r rune) bool { return r != ')' && !isWhite(r) })
	case v.has(i, "://"):
		stop := v.skip(i, func(r rune) bool { return !isWhite(r) && r != '[' && r != '`' })
		if v.at(stop) == '[' && strings.ContainsAny(v.text[i:stop], "?#") {
			return v.skip(stop, func(r rune) bool { return !isWhite(r) })
		}
		return stop
	case v.at(i) != '`':
		return i + 1
	}
	opened := v.skipAny(i, "`")
	for from := opened; !unclosed[opened-i]; {
		offset := strings.IndexByte(v.text[from:], '`')
		if offset < 0 {
			unclosed[opened-i] = true
			break
		}
		start := from + offset
		if from = v.skipAny(start, "`"); from-start == opened-i {
			return from
		}
	}
	return opened
}

// isIndex tells "arr[1]", "x = [1, 2]" and the link "[text][1]" from "a fee[1]".
func (v *view) isIndex(start, stop int) bool {
	before := v.text[:start]
	if lastRune(before) == ']' || strings.HasSuffix(before, "= ") || strings.HasSuffix(before, "=") {
		return true
	}
	name := lastWord(before, "_")
	if name == "" || name[0] > unicode.MaxASCII || !unicode.IsLetter(rune(name[0])) {
		return false
	}
	return len(name) == 1 && name != strings.ToUpper(name) || arrayNames[name] || strings.Contains(strings.Trim(name, "_"), "_") ||
		v.at(v.skip(stop, isSpace)) == '=' || v.at(stop) == '.' && unicode.IsLower(v.at(stop+1))
}
