package words

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// form is a run of letters as written, and the words that it gives, without their places.
type form struct {
	written string
	words   []Word
}

// forms keeps two forms for each hash, since stemming costs many times more than the rest of Split.
var forms [1 << formBits][2]atomic.Pointer[form]

const formBits = 13

// hashOf is quick for short words. Words that collide only cost their stemming.
func hashOf(written string) uint64 {
	var hash uint64
	for i := range len(written) {
		hash = hash*33 + uint64(written[i])
	}
	return hash * 0x9e3779b97f4a7c15 >> (64 - formBits)
}

// wordsOf returns a slice that must not be changed.
func wordsOf(written string) []Word {
	if len(written) > maxStemmed {
		return readForm(written)
	}
	slots := &forms[hashOf(written)]
	for i := range slots {
		if f := slots[i].Load(); f != nil && f.written == written {
			return f.words
		}
	}
	own := strings.Clone(written) // or it would keep alive the text that it was cut from
	f := &form{own, readForm(own)}
	slots[1].Store(slots[0].Swap(f))
	return f.words
}

func readForm(written string) (found []Word) {
	first, _ := utf8.DecodeRuneInString(written)
	for _, part := range expand(fold(written)) {
		found = append(found, Word{Text: part, Stem: stem(part), Capital: unicode.IsUpper(first), negation: negations[part], stop: stopWords[part] || negations[part]})
	}
	return found
}
