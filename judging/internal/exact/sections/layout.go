package sections

import (
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// layout is what a passage shows whatever the claim. Each piece is worked out when first needed, and never changed.
type layout struct {
	// blank is the passage's document, with nothing but its names.
	blank func() document
	parts func() []part
	whole func() bool
	// crossReferences lists the references in the text by the words before them.
	crossReferences func() map[string][]Reference
}

type layoutKey struct{ text, document, title, section, heading string }

var recent = words.NewRecent(func(k layoutKey) *layout {
	passage := &ground.Passage{Text: k.text, Document: k.document, Title: k.title, Section: k.section, Heading: k.heading}
	parts := sync.OnceValue(func() []part { return split(*passage) })
	return &layout{
		blank:           sync.OnceValue(func() document { return newDocument(*passage) }),
		parts:           parts,
		whole:           sync.OnceValue(func() bool { return isWhole(parts()) }),
		crossReferences: sync.OnceValue(func() map[string][]Reference { return byLead(passage.Text) }),
	}
})

func layoutOf(p *ground.Passage) *layout {
	return recent.Get(layoutKey{p.Text, p.Document, p.Title, p.Section, p.Heading}, len(p.Text))
}
