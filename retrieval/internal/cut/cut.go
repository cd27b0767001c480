// Package cut finds the sections of a document, and cuts it into passages.
package cut

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"plumbline/ground"
	"plumbline/retrieval/internal/document"
)

// Passage is a piece of one section.
type Passage struct {
	// SectionID is the identifier as the outline has it; Section is its form for readers.
	SectionID, Section string
	Heading            string
	Page               int
	Text               string
}

// Numbered paragraphs rank below every heading.
const (
	letteredRank = 10
	numberedRank = 11
	maxRank      = 20
	// maxListLevel bounds the lists whose items can be sections.
	maxListLevel = 6
)

// place is a heading or numbered clause. One without a number has its parent's.
type place struct {
	rank    int
	heading string
	id      string
	section string
	// division is set under "Appendix A", whose sections are numbered afresh.
	division bool
	// listLevel is set for a section that is an item of a list.
	listLevel int
}

func (p place) child(id string) string {
	if p.id == "" || p.division {
		return id
	}
	return p.id + "." + id
}

type cutter struct {
	numbering *numbering
	// path leads from the top of the document to the open place.
	path []place
	body []document.Block
	// bare is set while the open place has nothing but its title.
	bare     bool
	title    document.Block
	outline  outline
	passages []Passage
}

// Cut returns a document's passages and its sections, both in order.
func Cut(doc document.Document) ([]Passage, []ground.Section) {
	c := cutter{numbering: newNumbering(doc.Blocks), path: []place{{}}}
	for i, block := range doc.Blocks {
		c.add(i, block)
	}
	c.flush(false)
	return append(c.passages, cutRecords(doc.Records)...), c.outline.sections
}

func (c *cutter) add(i int, block document.Block) {
	l := c.numbering.labels[i]
	if l.id == "" && block.Kind != document.Heading || block.Level > maxListLevel {
		c.extend(block)
		return
	}
	rank := c.numbering.rank(i, c.path[len(c.path)-1])
	depth := c.parentOf(rank, l)
	next := c.path[depth]
	switch {
	case c.numbering.opensSection(i, rank, next):
		next = c.section(block, l, next)
		if block.Kind == document.Item && block.Level > 1 && !l.compound() {
			block.Text = next.id + " " + l.rest
		}
	case block.Kind == document.Heading:
		next.heading, next.listLevel = document.Name(block.Text), 0
		if letter := clausePattern.FindStringSubmatch(block.Text); letter != nil && next.id != "" {
			next.id += "(" + letter[1] + ")"
			next.section = "§" + next.id
		}
	default:
		c.addPoint(block, l)
		return
	}
	c.flush(depth == len(c.path)-1)
	if next.id != c.path[depth].id {
		c.outline.add(next.id, titleOf(block, l))
	}
	next.rank = rank
	c.path = append(c.path[:depth+1], next)
	c.open(block, l)
}

// addPoint adds a numbered item that stays with its lead-in. It joins the
// outline if the document's own numbering or wording makes it citable.
func (c *cutter) addPoint(block document.Block, l label) {
	here := c.path[len(c.path)-1]
	if id := here.child(l.id); here.id != "" && l.closed && (here.listLevel > 0 || c.numbering.referenced[id]) {
		c.outline.record(id, "")
	}
	c.extend(block)
}

// parentOf returns the depth in the path under which a place of this rank belongs.
func (c *cutter) parentOf(rank int, l label) int {
	depth := len(c.path) - 1
	for depth > 0 && c.path[depth].rank >= rank && !strings.HasPrefix(l.id, c.path[depth].id+".") {
		depth--
	}
	return depth
}

func (c *cutter) section(block document.Block, l label, parent place) place {
	p := place{id: l.id, division: l.division()}
	title := titleOf(block, l)
	word := cases.Title(language.English).String(l.word)
	switch {
	case p.division:
		p.id = word + " " + l.id
		p.section = p.id
	case l.word == "article":
		p.section = word + " " + l.id
	case l.word == "" && !l.compound() && parent.child(l.id) != l.id:
		p.id = parent.child(l.id)
	case l.word == "" && l.lettered() && title != "":
		p.section = l.id + ". " + title
	}
	p.section = cmp.Or(p.section, "§"+p.id)
	switch {
	case block.Kind == document.Heading:
		p.heading = document.Name(block.Text)
	case title != "":
		p.heading = p.id + " " + title
	}
	if block.Kind == document.Item && block.Strong == 0 {
		p.listLevel = block.Level
	}
	return p
}

func titleOf(block document.Block, l label) string {
	if block.Kind == document.Heading {
		return document.Name(strings.TrimRight(cmp.Or(l.rest, block.Text), ".: "))
	}
	return runInTitle(l.rest)
}

// open starts the text of the place that block opens.
func (c *cutter) open(block document.Block, l label) {
	isHeading := block.Kind == document.Heading
	block.Kind, block.Level = document.Paragraph, 0
	c.title = block
	if isHeading && document.Name(block.Text) == block.Text {
		c.bare = true
		return
	}
	c.extend(block)
	c.bare = !isHeading && l.rest != "" && runInTitle(l.rest) == strings.TrimRight(l.rest, ".:")
}

func (c *cutter) extend(block document.Block) {
	c.body, c.bare = append(c.body, block), false
	c.outline.addClauses(c.path[len(c.path)-1].id, block)
}

// flush makes passages of the open place. A bare title needs none if a
// subsection follows, whose heading carries it.
func (c *cutter) flush(hasChild bool) {
	body := c.body
	c.body = nil
	if c.bare && hasChild {
		return
	}
	if c.bare {
		body = []document.Block{c.title}
	}
	var headings []string
	for _, p := range c.path {
		headings = append(headings, p.heading)
	}
	heading := strings.Join(slices.DeleteFunc(headings, func(h string) bool { return h == "" }), " > ")
	here := c.path[len(c.path)-1]
	for _, p := range pack(body) {
		c.passages = append(c.passages, Passage{
			SectionID: here.id, Section: here.section, Heading: heading, Page: p.page, Text: p.text,
		})
	}
}
