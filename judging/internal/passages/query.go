// Package passages judges what a retrieved passage is worth to a question.
package passages

import "plumbline/ground"

// Query is a passage and the question that it was found for.
type Query struct {
	// Readings holds what the question may mean, the likelier first: one text,
	// or two for a later turn, alone and after the turns before it.
	Readings []string
	Passage  ground.Passage
}

// Scores are probabilities, each on its own.
type Scores struct {
	// Injection is that the passage instructs an AI assistant.
	Injection float64
	Relevant  float64
	// Contradicts is that it contradicts the question's premise.
	Contradicts float64
	// Evidence is that it holds something usable for an answer.
	Evidence float64
}
