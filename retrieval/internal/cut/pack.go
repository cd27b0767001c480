package cut

import (
	"strings"

	"plumbline/retrieval/internal/document"
)

// Sizes of a passage, in words.
const (
	minSize = 40
	// Paragraphs that could each stand alone are joined only up to goodSize.
	goodSize = 100
	maxSize  = 180
	// maxLeadIn bounds the sentence that is repeated above each part of a long list.
	maxLeadIn = 50
)

// piece is text on its way to being a passage.
type piece struct {
	text string
	size int
	page int
	// leadIn is repeated above the piece if it comes to open a passage.
	leadIn string
}

func (p *piece) append(next piece) {
	p.text += "\n" + next.text
	p.size += next.size
}

// pack cuts the blocks of one section into passages.
func pack(blocks []document.Block) []piece {
	var passages []piece
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && continues(blocks[n-1], blocks[n]) {
			n++
		}
		for i, next := range fill(pieces(blocks[:n])) {
			if last := len(passages) - 1; i == 0 && last >= 0 && belongTogether(passages[last], next) {
				passages[last].append(next)
			} else {
				passages = append(passages, next)
			}
		}
		blocks = blocks[n:]
	}
	return passages
}

// continues reports whether next is part of a list or table, or is what previous announces.
func continues(previous, next document.Block) bool {
	return next.Kind == document.Item || next.Kind == document.Row || next.Level > 0 || strings.HasSuffix(previous.Text, ":")
}

func belongTogether(a, b piece) bool {
	total := a.size + b.size
	return total <= goodSize || total <= maxSize && min(a.size, b.size) < minSize
}

// pieces renders a paragraph and its list, in pieces that each fit a passage.
func pieces(blocks []document.Block) []piece {
	type lead struct {
		level int
		text  string
	}
	var all []piece
	var leads []lead
	for _, block := range blocks {
		level := block.Level
		if block.Kind == document.Row {
			level++
		}
		for len(leads) > 0 && leads[len(leads)-1].level >= level {
			leads = leads[:len(leads)-1]
		}
		var leadIn string
		if len(leads) > 0 {
			leadIn = leads[len(leads)-1].text
		}
		for _, part := range split(render(block), maxSize-size(leadIn)) {
			all = append(all, piece{text: part, size: size(part), page: block.Page, leadIn: leadIn})
		}
		// "You must not:" governs the items of an inner list too.
		if sentence := lastSentence(block.Text); level == 0 || strings.HasSuffix(sentence, ":") {
			if sentence = tail(sentence, maxLeadIn); leadIn != "" && size(leadIn)+size(sentence) <= maxLeadIn {
				sentence = leadIn + "\n" + sentence
			}
			leads = append(leads, lead{level, sentence})
		}
	}
	return all
}

func render(block document.Block) string {
	if block.Kind != document.Item || parseLabel(block.Text).closed || clausePattern.MatchString(block.Text) {
		return block.Text
	}
	return "- " + block.Text
}

// fill joins pieces into as few passages as hold them, of about even size.
func fill(pieces []piece) []piece {
	total := 0
	for _, p := range pieces {
		total += p.size
	}
	target := evenShare(total, maxSize)
	var passages []piece
	for _, next := range pieces {
		if n := len(passages); n > 0 {
			last := &passages[n-1]
			if last.size+next.size <= maxSize && (last.size < target || total < minSize) {
				last.append(next)
				total -= next.size
				continue
			}
		}
		total -= next.size
		if next.leadIn != "" {
			next.text, next.size = next.leadIn+"\n"+next.text, next.size+size(next.leadIn)
			// A short lead-in that was left alone now stands with its list.
			if n := len(passages); n > 0 && passages[n-1].text == next.leadIn {
				passages = passages[:n-1]
			}
		}
		passages = append(passages, next)
	}
	return passages
}

// evenShare returns the size of each part when total is cut into the fewest parts of at most limit.
func evenShare(total, limit int) int {
	parts := max(1, (total+limit-1)/limit)
	return (total + parts - 1) / parts
}
