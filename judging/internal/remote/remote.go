// Package remote puts the questions about claims, scope and passages to an
// outside model. No state that it sends is larger than the model's input.
package remote

import (
	"fmt"
	"strings"

	"plumbline/ground"
	"plumbline/internal/decide"
)

// Judge is safe for concurrent use.
type Judge struct {
	decider  decide.Decider
	maxInput int
}

// New returns a judge whose requests hold at most maxInput characters of state.
func New(decider decide.Decider, maxInput int) *Judge { return &Judge{decider, maxInput} }

// room is how many characters a further field may have.
func (j *Judge) room(state decide.State, name string) int {
	return j.maxInput - state.With(name, "").Size()
}

// cramped reports whether room is too small a window onto a longer text.
func (j *Judge) cramped(room int) bool { return room < j.maxInput/4 }

func (j *Judge) tooLong(what string) error {
	return fmt.Errorf("the %s leaves too little of max_input (%d): %w", what, j.maxInput, ground.ClaimTooLong)
}

// caption is what a passage says through its place in its document.
func caption(passage ground.Passage) string {
	var parts []string
	for _, part := range []string{passage.Title, passage.Heading, passage.Section} {
		if !strings.Contains(strings.Join(parts, " > "), part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " > ")
}

func captioned(passage ground.Passage) string {
	if caption := caption(passage); caption != "" {
		return caption + "\n" + passage.Text
	}
	return passage.Text
}
