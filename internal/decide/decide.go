// Package decide has the words for asking an outside model closed questions
// about some text, whatever protocol the model speaks.
package decide

import (
	"context"
	"strconv"
	"unicode/utf8"
)

// Decider answers questions about a state, in one request and in their order.
// Its errors hold none of the state. It is safe for concurrent use.
type Decider interface {
	Decide(ctx context.Context, state State, questions []Question) ([]Answer, error)
}

// State is the text that is judged, in named parts. Questions point at a part
// by its name in backticks.
type State []Field

// Field is one part of a state.
type Field struct{ Name, Text string }

// With returns a copy of s that has one more field.
func (s State) With(name, text string) State {
	return append(s[:len(s):len(s)], Field{name, text})
}

// Size counts the characters of the state as a JSON object, before escaping.
func (s State) Size() int {
	size := 1
	for _, field := range s {
		size += len(`"":"",`) + len(field.Name) + utf8.RuneCountInString(field.Text)
	}
	return size
}

// MarshalJSON writes an object with the fields in order.
func (s State) MarshalJSON() ([]byte, error) {
	object := make(Object, len(s))
	for i, field := range s {
		object[i] = Member{field.Name, field.Text}
	}
	return object.MarshalJSON()
}

// Kind is the shape of a question's answer.
type Kind int

// The kinds of question.
const (
	YesNo Kind = iota
	Choice
	Score
)

// Question is one closed question.
type Question struct {
	// ID is unique within a request.
	ID           string
	Kind         Kind
	Instructions string
	// Yes and No say, if set, when a YesNo question has that answer.
	Yes, No string
	// Options are those of a Choice, or the levels of a Score, lowest first.
	Options []Option
}

// Option is a possible answer. The level of a Score needs no label.
type Option struct{ Label, Description string }

// Outcomes returns the possible answers in the order of Answer.Probabilities:
// "yes" and "no", the options of a Choice, or the levels of a Score from "0".
func (q Question) Outcomes() []Option {
	switch q.Kind {
	case YesNo:
		return []Option{{"yes", q.Yes}, {"no", q.No}}
	case Score:
		levels := make([]Option, len(q.Options))
		for i, level := range q.Options {
			levels[i] = Option{strconv.Itoa(i), level.Description}
		}
		return levels
	default:
		return q.Options
	}
}

// Answer gives a probability to each of a question's Outcomes. They sum to 1.
type Answer struct{ Probabilities []float64 }

// Yes is the probability that a YesNo question's answer is yes.
func (a Answer) Yes() float64 { return a.Probabilities[0] }

// Likeliest is the index of the most probable outcome; the first wins a tie.
func (a Answer) Likeliest() int {
	best := 0
	for i, p := range a.Probabilities {
		if p > a.Probabilities[best] {
			best = i
		}
	}
	return best
}
