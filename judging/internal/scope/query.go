// Package scope judges whether a message is small talk, and whether it is about what an agent covers.
package scope

// Query is a message and the agent that it is sent to.
type Query struct {
	Name, Description, Instructions string
	// Topics are the titles and headings of the agent's documents, if it has any.
	Topics  []string
	Message string
	// Previous is the user's turn before Message, and Reply the answer to it.
	Previous, Reply string
}

// Scores are probabilities, each on its own.
type Scores struct{ SmallTalk, InScope float64 }
