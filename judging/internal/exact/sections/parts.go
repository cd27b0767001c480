package sections

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

// part is the text of one section within one passage.
type part struct {
	// source is the passage's index among all the sources.
	source int
	// id is empty if the section is not known.
	id   string
	path path
	// aliases are numbers that may be this text's: those of its headings and list items.
	aliases       []path
	heading, text string
}

var (
	sectionField = pattern.MustCompile(`^(?:(?:` + keyword + `)` + blank + `)?(` + identifier + `)(?:[.:)]? |[.:)]?$)`)
	division     = pattern.MustCompile(`(?i)^(?:part|chapter|schedule|appendix|annex|exhibit|addendum) \w{1,4}\b`)
	labelLine    = pattern.MustCompile(`^(?:(` + keyword + `)` + blank + `)?(` + identifier + `)([.:)]| ?[-–—])?(?: +(.*)|$)`)
	// runOn matches a label that follows a sentence on the same line.
	runOn = pattern.MustCompile(`^[.;:]["”)]? +(\**(?:§ ?\d+(?:\.\d+)*|(?:Section )?\d+(?:\.\d+)+|(?:Section )?\d+\.)[.:]?\** +\**\p{Lu})`)
)

// idOf reads a passage's Section or a heading: "§16.1", "9.4", "N. Limitation of Liability".
func idOf(label string) string {
	label = strings.TrimSpace(label)
	match := sectionField.FindStringSubmatch(label)
	if match == nil || len(match[1]) == 1 && !isDigit(match[1][0]) && strings.HasPrefix(label, match[1]+" ") {
		return ""
	}
	return match[1]
}

// open is a section that later ones may lie within.
type open struct {
	rank int
	id   string
}

// splitter cuts a passage at the section numbers in its text.
type splitter struct {
	passage ground.Passage
	parts   []part
	// from is where the last part starts.
	from  int
	stack []open
}

func split(passage ground.Passage) []part {
	first := part{id: idOf(passage.Section), heading: passage.Section + " " + passage.Heading}
	first.path = parse(first.id)
	for _, heading := range append(strings.Split(passage.Heading, " > "), passage.Title) {
		if id := parse(idOf(heading)); len(id) > 0 && !first.path.within(id) {
			first.aliases = append(first.aliases, id)
		}
	}
	s := splitter{passage: passage, parts: []part{first}}
	at, previous := 0, ""
	for line := range strings.Lines(passage.Text) {
		if !continues(previous) {
			s.read(at, line)
		}
		for i := range len(line) - 2 {
			if (line[i] == '.' || line[i] == ';') && i > 8 && strings.ContainsAny(line[i+1:min(len(line), i+6)], "§S123456789") {
				if match := runOn.FindStringSubmatchIndex(after(line, i)); match != nil && !abbreviated(line[:i]) {
					s.read(at+i+match[2], line[i+match[2]:])
				}
			}
		}
		at, previous = at+len(line), line
	}
	s.parts[len(s.parts)-1].text = passage.Text[s.from:]
	return s.parts
}

var (
	connectives   = words.Set("in of to under see and or per with by this section sections clause article §")
	abbreviations = words.Set("sec art cl no v vs para fig ver")
)

func lastWord(text string) string {
	text = strings.TrimSpace(text[max(0, len(text)-24):])
	return strings.ToLower(text[strings.LastIndexAny(text, " (")+1:])
}

// continues reports whether a wrapped line breaks off before a cross-reference.
func continues(line string) bool {
	return connectives[lastWord(line)] && !strings.Contains(line[max(0, len(line)-8):], "; ")
}

func abbreviated(text string) bool { return abbreviations[lastWord(text)] }

// read opens a part if a section's number starts the line.
func (s *splitter) read(at int, line string) {
	line = after(line, 0)
	bare := strings.TrimLeft(line, "\ufeff \t#>-")
	if !strings.ContainsAny(bare[:min(len(bare), 40)], ".:)0123456789") && !strings.Contains(bare, "ARTICLE") && !strings.Contains(bare, "Article") {
		return
	}
	match := labelLine.FindStringSubmatch(words.Plain(bare))
	if match == nil {
		return
	}
	word, id, closed, rest := match[1], match[2], match[3] != "", match[4]
	compound, lettered := strings.ContainsAny(id, ".("), !isDigit(id[0])
	rank := 10 + len(line) - len(strings.TrimLeft(line, " \t"))
	if hashes := len(line) - len(strings.TrimLeft(line, "#")); hashes > 0 {
		rank = hashes
	}
	last := &s.parts[len(s.parts)-1]
	switch {
	case strings.IndexFunc(rest, unicode.IsLower) == 0 && !closed, word == "" && !compound && !closed && (lettered || rank >= 10):
	case word != "" && (closed || strings.HasPrefix(word, "§") || titled(rest)) || word == "" && compound && s.follows(parse(id), rest):
		s.parent(rank)
		s.open(at, rank, id)
	case word == "" && !compound && s.passage.Section == "" && (rank < 10 || titled(rest) || s.isNextItem(rank, id)) && s.counts(rank, id):
		s.open(at, rank, strings.TrimPrefix(s.parent(rank)+"."+id, "."))
	case compound || word != "" || last.id == "" || s.passage.Section == "" && s.stack[0].rank >= rank && s.counts(rank, id):
		last.aliases = append(last.aliases, parse(id))
	}
}

// follows tells "9.4 Fees" from "2.5 GB of storage" and a table of versions.
func (s *splitter) follows(id path, rest string) bool {
	last := s.parts[len(s.parts)-1].path
	if len(last) == 0 {
		return rest != "" && (titled(rest) || len(rest) > 30 && !unicode.IsUpper([]rune(rest)[1]))
	}
	a, _ := strconv.Atoi(last[0])
	b, _ := strconv.Atoi(id[0])
	return a == b || b > a && (id[len(id)-1] == "1" || titled(rest))
}

// counts reports whether a plain number goes on from the sections so far, unlike a list that starts afresh.
func (s *splitter) counts(rank int, id string) bool {
	if len(s.stack) == 0 || s.stack[0].rank < rank || rank < 10 {
		return true
	}
	last, _ := strconv.Atoi(parse(s.stack[0].id)[0])
	n, err := strconv.Atoi(id)
	return err != nil || n > last
}

// isNextItem reports whether id goes on with a nested list whose last item is a section.
func (s *splitter) isNextItem(rank int, id string) bool {
	n, _ := strconv.Atoi(id)
	return slices.ContainsFunc(s.stack, func(o open) bool {
		return o.rank == rank && rank > s.stack[0].rank && strings.HasSuffix(o.id, "."+strconv.Itoa(n-1))
	})
}

// parent closes the sections of this rank, and returns the one still open.
func (s *splitter) parent(rank int) string {
	s.stack = slices.DeleteFunc(s.stack, func(o open) bool { return o.rank >= rank })
	if len(s.stack) == 0 {
		return ""
	}
	return s.stack[len(s.stack)-1].id
}

func (s *splitter) open(at, rank int, id string) {
	last := &s.parts[len(s.parts)-1]
	last.text = s.passage.Text[s.from:at]
	next := part{id: id, path: parse(id), heading: s.parts[0].heading}
	if at == 0 {
		next.aliases = slices.Clone(last.aliases)
	}
	// "Section 2" under "Article 5" is in both.
	for _, outer := range append([]open{{id: s.parts[0].id}}, s.stack...) {
		if p := parse(outer.id); len(p) > 0 && !next.path.within(p) && (outer.rank > 0 || at == 0) {
			next.aliases = append(next.aliases, p)
		}
	}
	s.parts, s.from, s.stack = append(s.parts, next), at, append(s.stack, open{rank, id})
}

// titled reports whether text opens with a short title: "General Cap. Each party...".
func titled(text string) bool {
	const maxWords, longestMinorWord = 10, 4
	if end := strings.IndexAny(text, ".:"); end >= 0 {
		text = text[:end]
	}
	all := strings.Fields(text)
	for i, word := range all {
		if strings.IndexFunc(word, unicode.IsLower) == 0 && (i == 0 || len(word) > longestMinorWord) && (i == 0 || len(all) > 3) {
			return false
		}
	}
	return len(all) <= maxWords
}

func (p part) is(ref path) bool {
	return p.path.under(ref) || slices.ContainsFunc(p.aliases, func(alias path) bool { return alias.related(ref) })
}

// mentions reports whether the text refers to the section, or to one around or within it.
func (p part) mentions(ref Reference) bool {
	id := parse(ref.ID)
	if !strings.Contains(strings.ToLower(p.text), id[0]) && !slices.Contains(romans, id[0]) {
		return false
	}
	for _, m := range mentions(p.text) {
		if slices.ContainsFunc(m.ranges, func(ends [2]path) bool { return len(id) == len(ends[0]) && id.between(ends) }) {
			return true
		}
		for _, other := range m.refs {
			theirs := parse(other.ID)
			if !p.path.within(theirs) && (theirs.within(id) || id.within(theirs) && (m.owner != "" || !isDigit(id[len(theirs)][0]))) {
				return true
			}
		}
	}
	// A statute's number often stands alone: "a 501(c)(3) charity".
	return len(id[0]) > 2 && isDigit(id[0][0]) && (strings.Contains(p.text, " "+ref.ID+" ") || len(id) > 1 && strings.Contains(p.text, ref.ID))
}
