// Package prompted finds the sources that an app put in its own prompt, and
// tells the app's background tasks from its questions. Time and memory are
// linear in the size of the messages.
package prompted

import (
	"maps"
	"slices"
	"strings"

	"plumbline/ground"
)

// Message is one turn of a conversation, as text.
type Message struct{ Role, Text string }

func (m Message) instructs() bool { return m.Role == "system" || m.Role == "developer" }

// Found is what a prompt holds.
type Found struct {
	// Sources are in the order of their numbers, which may have gaps. They have no provenance yet.
	Sources []ground.Passage
	// Question is the newest user turn, without template and context.
	Question string
	// Numbered is set if the app numbered sources, so that markers mean something.
	Numbered bool
}

// Find returns the sources in the system, developer and user messages, and in
// documents, which is the raw JSON of the request's field of that name, or "".
// Only documents can cause an error.
func Find(messages []Message, documents string) (Found, error) {
	given, err := readDocuments(documents)
	if err != nil {
		return Found{}, err
	}
	all := collection{numbered: map[int]definition{}}
	for _, message := range messages {
		all.add(message)
	}
	all.addDocuments(given)
	return all.found(), nil
}

// Question returns one user turn without template and context. A turn in no
// known shape is returned whole. A user can imitate a template, so moderation
// must read the whole turn instead.
func Question(text string) string { return read(Message{"user", text}).question }

// A definition is the passage that a number stands for, and who said so.
type definition struct {
	passage ground.Passage
	turn    int
	// trusted is set for text that no end user could have typed.
	trusted bool
	// counted is set if the number is ours, not the app's.
	counted bool
}

// A collection gathers the sources of a conversation, oldest message first.
type collection struct {
	numbered map[int]definition
	// loose holds sources with boundaries but no number.
	loose []ground.Passage
	// whole holds text without boundaries; latest, that of the newest user turn.
	whole    []string
	latest   string
	question string
	turn     int
	// instructed is set once a system message has had sources with boundaries.
	instructed bool
}

func (c *collection) add(message Message) {
	if message.Role == "assistant" {
		c.turn++
	}
	trusted := message.instructs()
	if !trusted && message.Role != "user" {
		return
	}
	parts := read(message)
	if trusted {
		c.instructed = c.instructed || len(parts.chunks) > 0
	} else {
		c.question, c.latest = parts.question, parts.context
	}
	if parts.context != "" {
		c.whole = append(c.whole, parts.context)
	}
	for _, passage := range join(parts.chunks) {
		c.define(definition{passage: passage, turn: c.turn, trusted: trusted})
	}
}

// define lets the newest definition win, except a user's over the system's of the
// same turn. Apps rewrite the opening system message, so it belongs to every turn.
func (c *collection) define(next definition) {
	if next.passage.N == 0 {
		c.loose = append(c.loose, next.passage)
		return
	}
	old := c.numbered[next.passage.N]
	if old.trusted && !next.trusted && (old.turn == next.turn || old.turn == 0) {
		return
	}
	c.numbered[next.passage.N] = next
}

// addDocuments counts unnumbered documents from 1, unless a system message has sources too.
func (c *collection) addDocuments(documents []chunk) {
	passages := join(documents)
	count := !c.instructed && !slices.ContainsFunc(passages, func(p ground.Passage) bool { return p.N > 0 })
	for i, passage := range passages {
		if count {
			passage.N = i + 1
		}
		c.define(definition{passage: passage, turn: c.turn, trusted: true, counted: count})
	}
	c.instructed = c.instructed || len(passages) > 0
}

func (c *collection) found() Found {
	found := Found{Question: c.question}
	last := 0
	for _, last = range slices.Sorted(maps.Keys(c.numbered)) {
		found.Sources = append(found.Sources, c.numbered[last].passage)
		found.Numbered = found.Numbered || !c.numbered[last].counted
	}
	for _, passage := range append(c.loose, ground.Passage{Text: c.unbounded()}) {
		if passage.Text != "" {
			last++
			passage.N = last
			found.Sources = append(found.Sources, passage)
		}
	}
	return found
}

// unbounded is the context as a whole. Beside sources with boundaries, a system
// message is only instructions.
func (c *collection) unbounded() string {
	switch {
	case c.instructed:
		return ""
	case len(c.numbered)+len(c.loose) > 0:
		return c.latest
	}
	return strings.Join(c.whole, "\n\n")
}
