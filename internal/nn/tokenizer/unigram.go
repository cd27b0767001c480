package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// unknownPenalty is how far below the rarest piece SentencePiece scores a
// character that it does not know.
const unknownPenalty = 10

// unigram takes the likeliest split of each word.
type unigram struct {
	ids          map[string]int32
	scores       []float64 // log probabilities, by id
	longest      int       // characters in the longest piece
	unknown      int32
	unknownScore float64
}

func parseUnigram(spec map[string]gjson.Result, special map[string]bool) (model, error) {
	if spec["byte_fallback"].Bool() {
		return nil, errors.New("unsupported Unigram option byte_fallback")
	}
	if !spec["vocab"].IsArray() {
		return nil, errors.New("the Unigram model lacks its vocab")
	}
	estimate := min(strings.Count(spec["vocab"].Raw, "["), 1<<20)
	u := &unigram{ids: make(map[string]int32, estimate), scores: make([]float64, 0, estimate)}
	lowest := math.Inf(1)
	for _, entry := range spec["vocab"].ForEach {
		var piece, score gjson.Result
		for i, part := range entry.ForEach {
			if i.Num == 0 {
				piece = part
			} else {
				score = part
			}
		}
		if piece.Type != gjson.String || score.Type != gjson.Number {
			return nil, fmt.Errorf("vocab entry %d is not a piece and its score", len(u.scores))
		}
		if !special[piece.Str] {
			u.ids[strings.Clone(piece.Str)] = int32(len(u.scores)) // a substring would keep the whole file in memory
			u.longest = max(u.longest, utf8.RuneCountInString(piece.Str))
		}
		u.scores = append(u.scores, score.Num)
		lowest = min(lowest, score.Num)
	}
	unknown, ok := asID(spec["unk_id"])
	if !ok || int(unknown) >= len(u.scores) {
		return nil, errors.New("unk_id is not in the vocab")
	}
	u.unknown, u.unknownScore = unknown, lowest-unknownPenalty
	return u, nil
}

// A step is the last piece of the best split up to some byte of a word.
type step struct {
	score float64
	id    int32
	size  int32 // bytes in the piece; zero until a split ends here
}

func (s *step) offer(score float64, id int32, size int) {
	if s.size == 0 || score > s.score {
		*s = step{score: score, id: id, size: int32(size)}
	}
}

func (u *unigram) encode(words iter.Seq[string]) []int32 {
	var ids []int32
	var best []step
	for word := range words {
		best = append(best[:0], make([]step, len(word)+1)...)
		for start := range word {
			u.extend(best[start:], word[start:])
		}
		ids = u.appendPath(ids, best)
	}
	return ids
}

// extend tries each piece that rest starts with, after the split at best[0].
func (u *unigram) extend(best []step, rest string) {
	end := 0
	for chars := 0; end < len(rest) && chars < max(u.longest, 1); chars++ {
		_, width := utf8.DecodeRuneInString(rest[end:])
		end += width
		if id, ok := u.ids[rest[:end]]; ok {
			best[end].offer(best[0].score+u.scores[id], id, end)
		} else if chars == 0 {
			best[end].offer(best[0].score+u.unknownScore, u.unknown, end)
		}
	}
}

// appendPath appends the best split, with one id for each unknown run.
func (u *unigram) appendPath(ids []int32, best []step) []int32 {
	before := len(ids)
	for end := len(best) - 1; end > 0; end -= int(best[end].size) {
		id := best[end].id
		if id != u.unknown || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
