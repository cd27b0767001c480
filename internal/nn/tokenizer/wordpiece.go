package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// wordPiece takes the longest piece that fits, again and again.
type wordPiece struct {
	first, later map[string]int32 // pieces that start a word, and that continue one
	longest      int              // bytes in the longest piece
	maxChars     int              // a longer word is unknown
	unknown      int32
}

func parseWordPiece(spec map[string]gjson.Result, special map[string]bool) (model, error) {
	maxChars, ok := asID(spec["max_input_chars_per_word"])
	if !ok || !spec["vocab"].IsObject() {
		return nil, errors.New("the WordPiece model lacks its vocab or max_input_chars_per_word")
	}
	w := &wordPiece{first: map[string]int32{}, later: map[string]int32{}, maxChars: int(maxChars), unknown: -1}
	prefix, unknown := spec["continuing_subword_prefix"].Str, spec["unk_token"].Str
	for key, value := range spec["vocab"].ForEach {
		piece := strings.Clone(key.Str) // or it would keep the whole file in memory
		id, ok := asID(value)
		if !ok {
			return nil, fmt.Errorf("vocab entry %q has no valid id", piece)
		}
		if piece == unknown {
			w.unknown = id
		}
		if special[piece] {
			continue
		}
		w.first[piece] = id
		if rest, ok := strings.CutPrefix(piece, prefix); ok {
			w.later[rest] = id
		}
		w.longest = max(w.longest, len(piece))
	}
	if w.unknown < 0 {
		return nil, fmt.Errorf("unk_token %q is not in the vocab", unknown)
	}
	return w, nil
}

func (w *wordPiece) encode(words iter.Seq[string]) []int32 {
	var ids []int32
	for word := range words {
		ids = w.appendWord(ids, word)
	}
	return ids
}

func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.maxChars {
		return append(ids, w.unknown)
	}
	before := len(ids)
	for pieces := w.first; word != ""; pieces = w.later {
		id, size := longestPrefix(pieces, word[:min(len(word), w.longest)])
		if size == 0 {
			return append(ids[:before], w.unknown)
		}
		ids, word = append(ids, id), word[size:]
	}
	return ids
}

func longestPrefix(pieces map[string]int32, s string) (id int32, size int) {
	for size = len(s); size > 0; size-- {
		if id, ok := pieces[s[:size]]; ok {
			return id, size
		}
	}
	return 0, 0
}
