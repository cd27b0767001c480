package words

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Readings are kept in two caches, so that a few large ones bound the memory.
const largeBytes, smallKept, largeKept = 8 << 10, 256, 8

// Recent keeps what was read from the latest passages, so that the claims of an answer share the work.
type Recent[K comparable, V any] struct {
	read         func(K) V
	small, large *lru.Cache[K, func() V]
}

// NewRecent returns a cache of read's results, which must never be changed.
func NewRecent[K comparable, V any](read func(K) V) *Recent[K, V] {
	// The only error is for a size that is not positive.
	small, _ := lru.New[K, func() V](smallKept)
	large, _ := lru.New[K, func() V](largeKept)
	return &Recent[K, V]{read, small, large}
}

// Get returns the reading of a key that holds a text of the given size.
func (r *Recent[K, V]) Get(key K, size int) V {
	cache := r.small
	if size > largeBytes {
		cache = r.large
	}
	if read, ok := cache.Get(key); ok {
		return read()
	}
	own := key // so that the key escapes only on a miss
	read := sync.OnceValue(func() V { return r.read(own) })
	if earlier, raced, _ := cache.PeekOrAdd(key, read); raced {
		read = earlier
	}
	return read()
}

var recentSentences = NewRecent(Sentences)

// PassageSentences is Sentences for a text that several checks read. The result must not be changed.
func PassageSentences(text string) []Sentence { return recentSentences.Get(text, len(text)) }

var recentStems = NewRecent(func(text string) map[string]bool {
	const bytesPerStem, most = 8, 1024
	stems := make(map[string]bool, min(len(text)/bytesPerStem, most))
	for word := range All(text) {
		stems[word.Stem] = true
	}
	return stems
})

// PassageStems returns the set of a text's stems, which must not be changed.
func PassageStems(text string) map[string]bool { return recentStems.Get(text, len(text)) }
