package embedded

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	filler   = "The garden behind the office has roses, tulips and an old oak tree. "
	question = "How long does a refund take?"
	answer   = "A refund takes 14 days to reach your account. "
)

func cosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func TestEmbedGivesUnitVectorsInOrder(t *testing.T) {
	rows := references(Embed)[:8]
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.Texts[0])
	}
	for i, got := range must(realModels(t).Embed(t.Context(), texts)) {
		want := rows[i].Output
		if length, angle := cosine(got, got), cosine(got, want)/math.Sqrt(cosine(want, want)); math.Abs(length-1) > 1e-5 || angle < 0.9999 {
			t.Errorf("text %d: squared length %g, cosine to the reference %g", i, length, angle)
		}
	}
}

func TestEmbedReadsPastItsWindow(t *testing.T) {
	start := strings.Repeat(filler, 40)
	v := must(realModels(t).Embed(t.Context(), []string{question, start, start + strings.Repeat(answer, 25)}))
	if without, with := cosine(v[0], v[1]), cosine(v[0], v[2]); with < without+0.1 {
		t.Errorf("cosine %.2f with the answer at the end, %.2f without", with, without)
	}
	if length := cosine(v[2], v[2]); math.Abs(length-1) > 1e-5 {
		t.Errorf("squared length %g", length)
	}
}

func TestRerankGivesTheLogit(t *testing.T) {
	row := references(Rerank)[0]
	if got := must(realModels(t).Rerank(t.Context(), row.Texts[0], row.Texts[1])); math.Abs(got-float64(row.Output[0])) > 1e-3 {
		t.Errorf("got %g, want %g", got, row.Output[0])
	}
}

func TestRerankReadsLongTexts(t *testing.T) {
	long := strings.Repeat(filler, 45)
	score := func(query, passage string) float64 { return must(realModels(t).Rerank(t.Context(), query, passage)) }
	without := score(question, long)
	for where, passage := range map[string]string{"start": answer + long, "end": long + answer} {
		if with := score(question, passage); with < without+4 {
			t.Errorf("%.1f with the answer at the %s, %.1f without", with, where, without)
		}
	}
	for where, query := range map[string]string{"end": long + question, "middle": long + question + " " + long} {
		if right, wrong := score(query, answer), score(query, "Trains to Oslo leave hourly."); right < 0 || wrong > -4 {
			t.Errorf("question at the %s: %.1f for its answer, %.1f for another passage", where, right, wrong)
		}
	}
	if got := score(strings.Repeat("x ", 50_000), ""); math.IsInf(got, 0) {
		t.Errorf("%g for one endless sentence and no passage", got)
	}
}

func TestEntailTellsTheThreeApart(t *testing.T) {
	judge := func(hypothesis string) Entailment {
		return must(realModels(t).Entail(t.Context(), "A man is riding a horse.", hypothesis))
	}
	if e := judge("A man is on an animal."); e.Entails < 0.8 || math.Abs(e.Entails+e.Neutral+e.Contradicts-1) > 1e-5 {
		t.Errorf("entailed: %+v", e)
	}
	if e := judge("The man is riding to visit his sister."); e.Neutral < 0.8 {
		t.Errorf("neutral: %+v", e)
	}
	if e := judge("Nobody is riding a horse."); e.Contradicts < 0.8 {
		t.Errorf("contradicted: %+v", e)
	}
}

func TestEntailTakes512TokensAndNoMore(t *testing.T) {
	premise := strings.Repeat("word ", 508)
	if _, err := realModels(t).Entail(t.Context(), premise, "word"); err != nil {
		t.Error(err)
	}
	if _, err := realModels(t).Entail(t.Context(), premise, "word word"); !errors.Is(err, ErrTooLong) {
		t.Errorf("error %v", err)
	}
}

func TestEntailmentFollowsTheLabels(t *testing.T) {
	if e := must(entailment([]string{"NEUTRAL", "CONTRADICTION", "ENTAILMENT"}, []float32{0, 0, 9})); e.Entails < 0.99 {
		t.Errorf("%+v", e)
	}
	if _, err := entailment([]string{"neutral", "neutral", "entailment"}, []float32{0, 0, 9}); err == nil {
		t.Error("labels without contradiction were accepted")
	}
}

func TestWindowsCoverEveryToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfN(rapid.Int32(), 0, 200).Draw(t, "ids")
		size := rapid.IntRange(1, 20).Draw(t, "size")
		overlap := rapid.IntRange(0, size-1).Draw(t, "overlap")
		var joined []int32
		for i, window := range windows(ids, size, overlap) {
			if len(window) > size {
				t.Fatalf("a window of %d", len(window))
			}
			if i > 0 {
				window = window[overlap:]
			}
			joined = append(joined, window...)
		}
		if !slices.Equal(joined, ids) {
			t.Fatalf("the windows hold %v", joined)
		}
	})
}
