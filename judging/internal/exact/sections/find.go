// Package sections treats the sections that a claim names as citations: each
// must exist, and be where the claim's words stand. It is safe for concurrent
// use, and takes time linear in the sources.
package sections

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

// Reference is a section that a text names.
type Reference struct {
	// Span covers "Section 9.4"; for a later item of a list, only the identifier.
	ground.Span
	// ID is the bare identifier: "9.4", "9(b)", "N".
	ID string
	// Denied is set where the text says that there is no such section.
	Denied bool
}

// mention is a run of references: "Sections 9.4 and 9.5 (Exceptions) of the Agreement".
type mention struct {
	ground.Span
	refs []Reference
	// ranges holds the ends of each "9.1 to 9.4".
	ranges [][2]path
	// owner is the document that the text gives them to, if any.
	owner string
}

const (
	number     = `[A-Z]\d{1,2}-\d{1,3}|(?:\d{1,5}[A-Za-z]?|[IVX]{2,6}|[A-Z]\d{0,2})(?:\.(?:\d{1,4}[A-Za-z]?|[A-Za-z]\b)){0,6}`
	identifier = `(?:` + number + `)\b(?:\((?:[a-zA-Z]{1,2}|[ivx]{3,5}|\d{1,2})\)){0,4}`
	keyword    = `§§?|(?i:(?:sub-?)?(?:section|clause)s?|articles?|paragraphs?|(?:sec|art|cl|para)s?\.)`
	blank      = `[ \x{A0}\x{202F}\x{2009}\n*]{0,3}`
	// reach is how much text is read on each side of a reference, in bytes.
	reach = 160
)

var (
	firstItem = pattern.MustCompile(`^(` + keyword + `)(?: §)?(` + blank + `)(` + identifier + `)`)
	nextItem  = pattern.MustCompile(`^(,? (?:and/or|and|n?or|&|to|through) |, | ?[-–—] ?)((?:` + keyword + `)` + blank + `)?(` + identifier + `)`)
	caption   = pattern.MustCompile(`^\**(?: \(["“]?\p{Lu}[^()\d]{1,60}\)|,? ["“]\p{Lu}[\p{L}-]*(?: (?:\p{Lu}[\p{L}-]*|of|and|on|&)){0,5},?["”])`)
	ownedBy   = pattern.MustCompile(`^\**,? (?:of|in) (?:(?:the|this|that|these|your|our|its|their) )?\**` +
		`((?:[\p{Lu}\d][\p{L}\d'’&-]*(?:\.\pL+)*(?: (?:of|and|for|on|the))? ){0,8}\p{Lu}[\p{L}\d'’-]*(?:\.\pL+)*(?: (?:` + papers + `))?\b` +
		`|(?:[\pL-]+ ){0,2}?(?:` + papers + `)\b)\**`)
	lawAfter  = pattern.MustCompile(`^ (?:[A-Z]{3,6}\b|et seq)`)
	lawBefore = pattern.MustCompile(`(?:\b(?:Act|Code|Law|Regulations?|Directive|Constitution|Rules|Convention|Treaty|Stat\.|Ann\.)|\b[A-Z]{3,6}(?: \d+)?|(?:\b[A-Z]\.){2,})(?:['’]s)?$`)
	quantity  = pattern.MustCompile(`^(?:%|,\d{3}|[ -](?:percent|times|(?:business |calendar |working )?days?|weeks?|months?|years?|hours?)\b)`)
	initials  = []string{"sec", "sub", "cl", "art", "par"}
	pointers  = words.Set("this that each every a an one any")
)

const papers = `agreement|contract|terms|policy|document|addendum|form|act|code|law|statute|regulations?|directive|constitution|lease|handbook|manual|licen[cs]e`

// Find returns the sections that text names, in order.
func Find(text string) []Reference {
	var refs []Reference
	for _, m := range denials(text, mentions(text)) {
		refs = append(refs, m.refs...)
	}
	return refs
}

func mentions(text string) []mention {
	var found []mention
	for at := 0; at < len(text); at++ {
		if !opening[text[at]] || at > 0 && text[at] < utf8.RuneSelf && (text[at-1]|0x20)-'a' < 26 || !mayStart(text, at) {
			continue
		}
		if m, ok := mentionAt(text, at); ok {
			found, at = append(found, m), m.End-1
		}
	}
	return found
}

// opening marks the bytes that a keyword can begin with.
var opening = [256]bool{'s': true, 'S': true, 'c': true, 'C': true, 'a': true, 'A': true, 'p': true, 'P': true, 0xc2: true}

func mayStart(text string, at int) bool {
	if c := text[at] | 0x20; c != 's' && c != 'c' && c != 'a' && c != 'p' {
		return strings.HasPrefix(text[at:], "§")
	}
	if last, _ := utf8.DecodeLastRuneInString(text[:at]); unicode.IsLetter(last) || last == '-' || last == '/' {
		return false
	}
	for _, initial := range initials {
		if initial[0] == text[at]|0x20 && strings.EqualFold(text[at:min(len(text), at+len(initial))], initial) {
			return true
		}
	}
	return false
}

func after(text string, at int) string { return text[at:min(len(text), at+reach)] }
func before(text string, at int) string {
	return strings.TrimRight(text[max(0, at-reach):at], " *_\u00a0")
}

func mentionAt(text string, at int) (mention, bool) {
	match := firstItem.FindStringSubmatch(after(text, at))
	if match == nil {
		return mention{}, false
	}
	word, id, end := match[1], match[3], at+len(match[0])
	if !strings.HasPrefix(word, "§") && (match[2] == "" && !isDigit(id[0]) || ordinary(before(text, at), word, id, after(text, end))) {
		return mention{}, false
	}
	m := mention{Span: ground.Span{Start: at, End: end}}
	m.refs = []Reference{{Span: m.Span, ID: id}}
	m.extend(text, word == "§§" || strings.HasSuffix(strings.ToLower(strings.TrimSuffix(word, ".")), "s"))
	if owner := ownedBy.FindStringSubmatch(after(text, m.End)); owner != nil {
		m.owner, m.End = owner[1], m.End+len(owner[0])
	} else {
		m.owner = strings.TrimSpace(lawBefore.FindString(before(text, at)) + lawAfter.FindString(after(text, m.End)))
	}
	return m, true
}

// ordinary recognises "in this section I explain", "each article 5 times" and "paragraph 2" of any text.
func ordinary(lead, word, id, rest string) bool {
	if strings.ContainsAny(id, ".(") {
		return false
	}
	lower := strings.ToLower(word)
	return strings.HasPrefix(lower, "para") || quantity.MatchString(rest) ||
		word == lower && (pointers[strings.ToLower(lead[strings.LastIndexByte(lead, ' ')+1:])] || lower == "article" && len(id) > 3)
}

// extend takes in captions and the later items of a list or range.
func (m *mention) extend(text string, plural bool) {
	for {
		m.End += len(caption.FindString(after(text, m.End)))
		match := nextItem.FindStringSubmatch(after(text, m.End))
		if match == nil {
			return
		}
		joint, id, end := strings.Trim(match[1], ", "), match[3], m.End+len(match[0])
		last, next := parse(m.refs[len(m.refs)-1].ID), parse(id)
		ranged := joint == "to" || joint == "through" || strings.ContainsAny(joint, "-–—")
		siblings := len(last) > 1 && len(next) == len(last) && last[0] == next[0]
		listed := plural && isDigit(id[0]) == isDigit(last[0][0])
		if match[2] == "" && (!listed && !siblings || quantity.MatchString(after(text, end))) {
			return
		}
		if ranged {
			m.ranges = append(m.ranges, [2]path{last, next})
		}
		m.refs = append(m.refs, Reference{Span: ground.Span{Start: m.End + len(match[1]), End: end}, ID: id})
		m.End, plural = end, plural && joint == ""
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
