package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Table is a fixed map from words, for where most look-ups miss: it rules a
// word out by its length and outer bytes before it hashes it.
type Table[V any] struct {
	values map[string]V
	// shapes has a bit for each word's length, under its first and last byte in either case.
	shapes [32][32]uint32
}

// NewTable takes over the map, whose keys are not empty.
func NewTable[V any](values map[string]V) *Table[V] {
	t := &Table[V]{values: values}
	for word := range values {
		t.shapes[word[0]%32][word[len(word)-1]%32] |= 1 << (len(word) % 32)
	}
	return t
}

// List is Set as a Table.
func List(words string) *Table[bool] { return NewTable(Set(words)) }

// MayHave is false only if the table lacks the word, whatever the case of its ASCII letters.
func (t *Table[V]) MayHave(word string) bool {
	return word != "" && t.shapes[word[0]%32][word[len(word)-1]%32]>>(len(word)%32)&1 != 0
}

// Get returns the zero value for a word that is not there.
func (t *Table[V]) Get(word string) (value V) {
	if t.MayHave(word) {
		return t.values[word]
	}
	return value
}

// Lookup also reports whether the word is there.
func (t *Table[V]) Lookup(word string) (value V, ok bool) {
	if t.MayHave(word) {
		value, ok = t.values[word]
	}
	return value, ok
}

// Keys yields the words in no order.
func (t *Table[V]) Keys(yield func(string) bool) {
	for word := range t.values {
		if !yield(word) {
			return
		}
	}
}

// AnyIn reports whether the table has some run of letters of the text, as it is written.
func (t *Table[V]) AnyIn(text string) bool {
	for start, at := 0, 0; at <= len(text); {
		for at < len(text) && isLetter(text[at]) {
			at++
		}
		size := 1
		if at < len(text) && text[at] >= utf8.RuneSelf {
			var r rune
			if r, size = utf8.DecodeRuneInString(text[at:]); unicode.IsLetter(r) {
				at += size
				continue
			}
		}
		if _, ok := t.Lookup(text[start:at]); ok {
			return true
		}
		at += size
		start = at
	}
	return false
}

// Lower is strings.ToLower, and quicker for a sentence in ASCII.
func Lower(text string) string {
	const usualSentence = 256
	lower := append(make([]byte, 0, usualSentence), text...)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] |= 0x20
		} else if c >= utf8.RuneSelf {
			return strings.ToLower(text)
		}
	}
	return string(lower)
}
