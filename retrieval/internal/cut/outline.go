package cut

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/retrieval/internal/document"
)

var (
	enumerator = regexp.MustCompile(`(?:^| )\(([a-z]|[ivx]{2,5}|\d{1,2})\) `)
	romans     = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx")
)

// outline collects identifiers, each once.
type outline struct {
	sections []ground.Section
	seen     map[string]bool
	// letter is the last lettered clause of the open section.
	letter string
}

func (o *outline) add(id, title string) {
	o.letter = ""
	o.record(id, title)
}

func (o *outline) record(id, title string) {
	if o.seen == nil {
		o.seen = map[string]bool{}
	}
	if !o.seen[id] {
		o.seen[id] = true
		o.sections = append(o.sections, ground.Section{ID: id, Title: title})
	}
}

// addClauses records "(a)" and "(ii)", whether they open a block or run on
// inside it. They can be cited, but stay in one passage with their lead-in.
func (o *outline) addClauses(section string, block document.Block) {
	if section == "" || block.Kind == document.Verbatim {
		return
	}
	text := block.Text
	if match := clausePattern.FindStringSubmatch(text); match != nil {
		o.addClause(section, match[1], true)
		text = text[len(match[0]):]
	}
	for _, match := range enumerator.FindAllStringSubmatch(text, -1) {
		o.addClause(section, match[1], false)
	}
}

// addClause takes a mark in running text only in its turn, which leaves out
// "thirty (30) days" and "copyright (c)".
func (o *outline) addClause(section, mark string, opensBlock bool) {
	id := func(parent, mark string) string { return parent + "(" + mark + ")" }
	follows := func(parent string) bool { return o.seen[id(parent, string(mark[0]-1))] }
	roman := slices.Index(romans, mark)
	switch {
	case mark[0] <= '9':
		if len(mark) == 1 && (mark == "1" || follows(section)) {
			o.record(id(section, mark), "")
		}
	case len(mark) == 1 && (mark == "a" || follows(section) || opensBlock && roman < 0):
		o.letter = mark
		o.record(id(section, mark), "")
	case roman >= 0:
		if o.letter != "" {
			section = id(section, o.letter)
		}
		if roman == 0 || opensBlock || o.seen[id(section, romans[roman-1])] {
			o.record(id(section, mark), "")
		}
	}
}
