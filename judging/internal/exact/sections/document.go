package sections

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// minWhole is the fewest top-level sections from which a passage counts as a whole document.
const minWhole = 5

// document is what the sources show of one document.
type document struct {
	title string
	// names holds the stems of its title and file name, and their initials.
	names  map[string]bool
	parts  []part
	marked bool
	// outline holds every identifier, if whole is set.
	outline []string
	whole   bool
}

var genericNames = words.Stems(words.Split("agreement contract terms policy document conditions service md txt pdf docx html"))

func same(a, b ground.Passage) bool {
	return a.N == b.N && a.Document == b.Document && a.Section == b.Section && a.Text == b.Text
}

func has(passages []ground.Passage, passage ground.Passage) bool {
	return slices.ContainsFunc(passages, func(p ground.Passage) bool { return same(p, passage) })
}

// group sorts the sources into documents. A source with neither name nor section is one of its own.
func group(marked, all []ground.Passage) []*document {
	var docs []*document
	byName := map[[2]string]*document{}
	for i, passage := range all {
		key := [2]string{cmp.Or(passage.Document, passage.Title), passage.Version}
		d, known := byName[key], layoutOf(&passage)
		if d == nil || key[0] == "" && passage.Section == "" {
			d = new(known.blank())
			docs = append(docs, d)
			if len(docs) == 1 { // Most sources are of one document.
				d.parts = make([]part, 0, len(all))
			}
		}
		if key[0] != "" || passage.Section != "" {
			byName[key] = d
		}
		d.add(i, &passage, known)
		d.marked = d.marked || has(marked, passage)
	}
	return docs
}

func newDocument(passage ground.Passage) document {
	title := passage.Title
	if line, _, cut := strings.Cut(after(strings.TrimSpace(passage.Text), 0), "\n"); title == "" && passage.Section == "" && cut && titled(strings.Trim(line, "#* ")) {
		title = line
	}
	d := document{title: title, names: words.Stems(words.Split(title + " " + passage.Document))}
	all := words.Split(after(title, 0))
	for i := range all {
		for _, name := range [][]words.Word{all[i:], words.Content(all[i:])} {
			var initials strings.Builder
			for _, word := range name {
				initials.WriteByte(word.Text[0])
			}
			for stem := range words.Stems(words.Split(initials.String())) {
				d.names[stem] = d.names[stem] || len(name) > 2
			}
		}
	}
	return d
}

func (d *document) add(source int, passage *ground.Passage, known *layout) {
	parts := known.parts()
	for _, p := range parts {
		p.source = source
		d.parts = append(d.parts, p)
	}
	switch {
	case d.whole:
	case passage.Outline != nil:
		d.whole, d.outline = true, make([]string, 0, len(passage.Outline.Sections))
		for _, section := range passage.Outline.Sections {
			d.outline = append(d.outline, section.ID)
		}
	case passage.Section == "" && !passage.Truncated && known.whole():
		d.whole = true
		for _, p := range parts[1:] {
			d.outline = append(d.outline, p.id)
		}
	}
}

// isWhole reports whether the parts count from 1, A or I without a gap, and refer to nothing past their end.
func isWhole(parts []part) bool {
	var tops []string
	for _, p := range parts[1:] {
		if len(tops) == 0 || tops[len(tops)-1] != p.path[0] {
			tops = append(tops, p.path[0])
		}
	}
	for i, top := range tops {
		if arabic(top) != strconv.Itoa(i+1) && top != string(rune('a'+i)) {
			return false
		}
	}
	return len(tops) >= minWhole && !slices.ContainsFunc(parts, func(p part) bool {
		return slices.ContainsFunc(mentions(p.text), func(m mention) bool {
			n, _ := strconv.Atoi(parse(m.refs[0].ID)[0])
			return m.owner == "" && n > len(tops) && n < 100
		})
	})
}

// answersTo reports whether name could be this document's. "The Agreement" could be any.
func (d *document) answersTo(name string) bool {
	return !slices.ContainsFunc(words.Content(words.Split(name)), func(w words.Word) bool { return !d.names[w.Stem] && !genericNames[w.Stem] })
}

// namedIn reports whether the claim uses the document's title.
func (d *document) namedIn(claim string) bool {
	title := strings.ToLower(strings.Trim(d.title, "#* \r"))
	if title != "" && strings.Contains(strings.ToLower(claim), title) {
		return true
	}
	for word := range words.All(claim) {
		if d.names[word.Stem] && len(word.Text) > 2 && !strings.ContainsFunc(claim[word.Start:word.End], unicode.IsLower) {
			return true // its initials
		}
	}
	return false
}

// partsOf returns the text of a section: its own if there is any, or else that of the section around it.
func (d *document) partsOf(ref path) []part {
	var own, around []part
	for _, p := range d.parts {
		switch {
		case p.is(ref):
			own = append(own, p)
		case ref.within(p.path) && len(around) > 0 && len(p.path) > len(around[0].path):
			around = []part{p}
		case ref.within(p.path) && (len(around) == 0 || len(p.path) == len(around[0].path)):
			around = append(around, p)
		}
	}
	if len(own) > 0 {
		return own
	}
	return around
}

// lists reports whether the document is known to have the section.
func (d *document) lists(ref path) bool {
	return slices.ContainsFunc(d.outline, func(id string) bool { return parse(id).under(ref) }) ||
		slices.ContainsFunc(d.parts, func(p part) bool { return p.is(ref) })
}

// lacks reports whether the document is known to have no such section. An outline may
// leave out the items of a list, so a level below it is looked for in the text.
func (d *document) lacks(ref path) bool {
	if !d.whole || d.lists(ref) {
		return false
	}
	depth := len(ref) - 1
	for depth > 0 && !d.lists(ref[:depth]) {
		depth--
	}
	if depth == 0 {
		return true
	}
	step, parts := ref[depth], d.partsOf(ref[:depth])
	if slices.ContainsFunc(parts, func(p part) bool { return showsItem(p.text, step) }) {
		return false
	}
	hasSiblings := slices.ContainsFunc(d.outline, func(id string) bool {
		p := parse(id)
		return len(p) > depth && p.within(ref[:depth]) && isDigit(p[depth][0]) == isDigit(step[0]) && (!isDigit(step[0]) || !strings.HasSuffix(id, ")"))
	})
	return hasSiblings || depth == 1 && isDigit(step[0]) && len(parts) > 0
}

func showsItem(text, step string) bool {
	for field := range strings.FieldsSeq(text) {
		field = strings.Trim(field, "*_")
		if mark := strings.Trim(field, "()."); mark != field && strings.EqualFold(mark, step) {
			return true
		}
	}
	return false
}

// extent says what the document has at the level where ref goes astray: "§1 to §11".
func (d *document) extent(ref path) string {
	for depth := len(ref) - 1; depth >= 0; depth-- {
		var ids []string
		for _, id := range d.outline {
			p := parse(id)
			if len(p) == depth+1 && (depth == 0 || p.within(ref[:depth])) && !division.MatchString(id) {
				ids = append(ids, "§"+id)
			}
		}
		switch {
		case len(ids) == 1:
			return ids[0]
		case len(ids) > 1:
			return ids[0] + " to " + ids[len(ids)-1]
		}
	}
	if len(d.outline) > 0 {
		return "§" + d.outline[0] + " to §" + d.outline[len(d.outline)-1]
	}
	return "no numbered sections"
}
