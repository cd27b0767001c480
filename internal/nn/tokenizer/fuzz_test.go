package tokenizer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/internal/testenv"
)

const awkward = "Ée abc [SEP] [CLS] e\u0301e 語👩\u200d👧\x00\xff  eeeeee"

// FuzzWordPiece holds that words are encoded each on its own, and never as a separator.
func FuzzWordPiece(f *testing.F) {
	tok := mustParse(f, edit(tinyWordPiece, `"lowercase": false`, `"lowercase": true`, `"E": 5`, `"[": 5`))
	testenv.Seed(f, awkward, "ee é")
	f.Fuzz(func(t *testing.T, a, b string) {
		ids := tok.Encode(a + " " + b)
		if apart := append(tok.Encode(a), tok.Encode(b)...); !slices.Equal(ids, apart) {
			t.Errorf("%v together, but %v apart", ids, apart)
		}
		if slices.ContainsFunc(ids, func(id int32) bool { return id < 0 || id == 1 || id == 2 || id > 8 }) || len(ids) > len(a)+len(b) {
			t.Errorf("got %v", ids)
		}
	})
}

// FuzzUnigram holds that the pieces spell the text, that no other split is likelier, and that none is a separator.
func FuzzUnigram(f *testing.F) {
	spec := edit(tinyUnigram, `["a▁b", -1]`, `["bab", -5], ["ba", -3], ["▁b", -4]`)
	tok, vocab := mustParse(f, spec), gjson.Get(spec, "model.vocab").Array()
	testenv.Seed(f, awkward)
	testenv.Seed(f, "abab baba ab")
	f.Fuzz(func(t *testing.T, text string) {
		if ids := tok.Encode(text); slices.ContainsFunc(ids, func(id int32) bool { return id < 0 || id == 1 || int(id) >= len(vocab) }) {
			t.Errorf("got %v", ids)
		}
		known := strings.Map(func(r rune) rune { return rune("ab "[r%3]) }, text)
		var spelt, want strings.Builder
		score := 0.0
		for _, id := range tok.Encode(known) {
			spelt.WriteString(vocab[id].Get("0").Str)
			score += vocab[id].Get("1").Num
		}
		for word := range strings.FieldsSeq(known) {
			want.WriteString("▁" + word)
		}
		if best := likeliest(vocab[2:], want.String()); spelt.String() != want.String() || score != best {
			t.Errorf("%q gave %q with score %v, want %v", known, spelt.String(), score, best)
		}
	})
}

// likeliest tries every piece at every place, from the end.
func likeliest(vocab []gjson.Result, text string) float64 {
	from := append(slices.Repeat([]float64{math.Inf(-1)}, len(text)), 0)
	for at := len(text) - 1; at >= 0; at-- {
		for _, entry := range vocab {
			if piece := entry.Get("0").Str; strings.HasPrefix(text[at:], piece) {
				from[at] = max(from[at], entry.Get("1").Num+from[at+len(piece)])
			}
		}
	}
	return from[0]
}
