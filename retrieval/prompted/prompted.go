// Package prompted finds the sources that an app put in its own prompt.
package prompted

import "plumbline/ground"

// Message is one turn of a conversation, as text.
type Message struct{ Role, Text string }

// Found is what a prompt holds.
type Found struct {
	Sources  []ground.Passage
	Question string
	Numbered bool
}

// Find returns the sources in messages and documents.
func Find(messages []Message, documents string) (Found, error) { return Found{}, nil }

// Background reports whether messages are an app's own task.
func Background(messages []Message) bool { return false }

// Question returns a user turn without template and context.
func Question(text string) string { return text }
