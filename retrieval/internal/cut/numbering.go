package cut

import (
	"regexp"
	"strconv"
	"strings"

	"plumbline/retrieval/internal/document"
)

var instructions = regexp.MustCompile(`(?i)\b(?:how to|how do|steps?|instructions|tutorial|checklist|recipe)\b`)

// numbering decides which of a document's numbers are those of sections.
type numbering struct {
	blocks []document.Block
	labels []label
	// upTo[i] is the size of the blocks before i.
	upTo       []int
	present    map[string]bool
	referenced map[string]bool
	// listed holds the decision on each item of the numbered lists seen so far:
	// the rank of its section, or zero if it opens none.
	listed map[int]int
}

func newNumbering(blocks []document.Block) *numbering {
	n := &numbering{
		blocks: blocks, labels: make([]label, len(blocks)), upTo: make([]int, len(blocks)+1),
		present: map[string]bool{}, referenced: map[string]bool{}, listed: map[int]int{},
	}
	for i, block := range blocks {
		n.upTo[i+1] = n.upTo[i] + size(block.Text)
		if block.Kind != document.Row && block.Kind != document.Verbatim {
			n.labels[i] = parseLabel(block.Text)
		}
		if l := n.labels[i]; l.id != "" && (block.Kind != document.Item || l.compound()) {
			n.present[l.id] = true
		}
		for _, id := range References(block.Text) {
			n.referenced[id] = true
		}
	}
	return n
}

// rank says how deep the place would lie that block i opens. A list that counts
// from 1 lies within the open place; its later items keep the rank of the first.
func (n *numbering) rank(i int, open place) int {
	block, l := n.blocks[i], n.labels[i]
	switch {
	case block.Kind == document.Heading:
		return block.Level
	case n.listed[i] != 0:
		return n.listed[i]
	case l.division():
		return letteredRank - 1
	case l.compound():
		return numberedRank + strings.Count(l.id, ".")
	case l.lettered():
		return letteredRank
	case l.word == "" && block.Strong == 0 && l.id == "1" && open.rank < maxRank:
		return max(numberedRank, open.rank+1)
	}
	return numberedRank + max(0, block.Level-1)
}

// opensSection reports whether block i starts a section of this rank under parent. It is called in order.
func (n *numbering) opensSection(i, rank int, parent place) bool {
	block, l := n.blocks[i], n.labels[i]
	switch {
	case l.id == "":
		return false
	case block.Kind == document.Heading:
		return l.word != "" || l.closed || (l.compound() || !l.lettered()) && n.inSequence(l.id)
	case l.word != "":
		return block.Strong > 0 && l.opensSentence() || (l.closed || l.rest == "") && runInTitle(l.rest) != ""
	case l.compound():
		return l.opensSentence() && n.inSequence(l.id)
	case !l.closed:
		return false
	case l.lettered():
		return block.Strong >= len(l.id)
	}
	if _, decided := n.listed[i]; !decided {
		items, end := n.list(i)
		if len(items) == 0 || !n.areSections(items, end, parent) {
			rank = 0
		}
		for _, item := range items {
			n.listed[item] = rank
		}
	}
	return n.listed[i] != 0
}

func (n *numbering) inSequence(id string) bool {
	for _, relative := range relatives(id) {
		if n.present[relative] {
			return true
		}
	}
	return n.present[id] && len(n.present) == 1 && strings.Contains(id, ".")
}

// list returns the items that count up from block first, and where their text ends.
func (n *numbering) list(first int) (items []int, end int) {
	level, last, inner := n.blocks[first].Level, -1, 0
	titled := runInTitle(n.labels[first].rest) != ""
	for end = first; end < len(n.blocks); end++ {
		block := n.blocks[end]
		if block.Kind == document.Heading || block.Kind == document.Item && block.Level < level {
			break
		}
		if _, decided := n.listed[end]; decided && block.Level == level {
			break
		}
		l := n.labels[end]
		number, err := strconv.Atoi(l.id)
		if err != nil || !l.closed || l.word != "" || block.Level != level ||
			(block.Strong > 0) != (n.blocks[first].Strong > 0) {
			continue
		}
		// Plain text does not indent: titled sections run on past a list of untitled points.
		if len(items) > 0 && (number <= last || inner > 0 && number == inner+1) && titled && runInTitle(l.rest) == "" {
			inner, n.listed[end] = number, 0
			continue
		}
		if number <= last {
			break
		}
		inner = 0
		items, last = append(items, end), number
	}
	return items, end
}

// areSections tells the clauses of an agreement from the steps of a task.
func (n *numbering) areSections(items []int, end int, parent place) bool {
	const clauseSize = 12 // words in an average clause, at least
	first := items[0]
	var titled int
	var cited, divided bool
	for _, i := range items {
		id := parent.child(n.labels[i].id)
		cited = cited || n.referenced[id]
		divided = divided || i+1 < end && n.labels[i+1].id == id+".1"
		if runInTitle(n.labels[i].rest) != "" {
			titled++
		}
	}
	length := n.upTo[end] - n.upTo[first]
	isBody := 2*length > n.upTo[len(n.blocks)]
	hasTitles := 2*titled > len(items) && length >= clauseSize*len(items)
	switch {
	case divided:
		return true
	case parent.id != "" && !hasTitles && first > 0 && strings.HasSuffix(n.blocks[first-1].Text, ":"):
		return false // the items finish their lead-in's sentence
	case parent.listLevel > 0 && n.blocks[first].Level > parent.listLevel:
		return cited || hasTitles || !n.introducesSteps(first)
	case cited && (parent.id != "" || isBody):
		return true
	case n.introducesSteps(first):
		return false
	case parent.id != "" && !parent.division:
		return n.blocks[first].Strong > 0
	}
	return n.blocks[first].Strong > 0 || len(items) > 1 && isBody && (hasTitles || n.hasSubclauses(items, titled))
}

// hasSubclauses recognises titles that stand alone above numbered lists of their own.
func (n *numbering) hasSubclauses(items []int, titled int) bool {
	nested := 0
	for _, i := range items {
		if i+1 < len(n.blocks) && n.blocks[i+1].Level > n.blocks[i].Level && n.labels[i+1].id == "1" {
			nested++
		}
	}
	return titled == len(items) && 2*nested > len(items)
}

// introducesSteps looks at the lead-in of a list, and at a heading right above either.
func (n *numbering) introducesSteps(first int) bool {
	for i := first - 1; i >= max(0, first-2); i-- {
		block := n.blocks[i]
		isHeading := block.Kind == document.Heading
		if (isHeading || i == first-1) && instructions.MatchString(lastSentence(block.Text)) {
			return true
		}
		if isHeading {
			break
		}
	}
	return false
}
