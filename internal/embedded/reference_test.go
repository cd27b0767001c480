package embedded

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"slices"
	"sync"
	"testing"

	"plumbline/internal/nn"
	"plumbline/internal/nn/tokenizer"
	"plumbline/internal/testenv"
)

// shared is in fp32, so that outputs can be held close to the references.
var shared = sync.OnceValues(func() (*Models, error) {
	m := New(Options{Precision: nn.Float32})
	return m, m.Pull(context.Background())
})

func realModels(t testing.TB) *Models {
	t.Helper()
	m, err := shared()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reference is what transformers computes, as written by tools/reference/logits.py.
type reference struct {
	Job        Job
	Texts      []string
	IDs, Types []int32
	Output     []float32
}

func references(job Job) (rows []reference) {
	file := must(os.Open("testdata/outputs.jsonl"))
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var row reference
		if err := lines.Decode(&row); err != nil {
			panic(err)
		}
		if row.Job == job {
			rows = append(rows, row)
		}
	}
	return rows
}

func (m model) pass(job Job) pass {
	if job == Embed {
		return m.network.Mean
	}
	return m.network.Classify
}

func (m model) sequence(texts []string) tokenizer.Sequence {
	if len(texts) == 1 {
		return m.tokens.Single(m.tokens.Encode(texts[0]))
	}
	return m.tokens.Pair(m.tokens.Encode(texts[0]), m.tokens.Encode(texts[1]))
}

// furthest returns the largest difference between two vectors; NaN if there is one.
func furthest(a, b []float32) (gap float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		gap = max(gap, math.Abs(float64(a[i]-b[i])))
	}
	return gap
}

func TestOutputsMatchTransformers(t *testing.T) {
	realModels(t)
	for precision, tolerances := range map[nn.Precision]map[Job]float64{
		nn.Float32: {Embed: 1e-3, Rerank: 1e-3, Entail: 1e-3},
		nn.Int8:    {Embed: 0.2, Rerank: 0.3, Entail: 0.5},
	} {
		models := New(Options{Precision: precision})
		defer models.Close()
		for job, tolerance := range tolerances {
			t.Run(string(job)+"/"+string(precision), func(t *testing.T) {
				matchReferences(t, must(models.model(t.Context(), job)), job, tolerance)
			})
		}
	}
}

func matchReferences(t *testing.T, loaded model, job Job, tolerance float64) {
	longest, worst := 0, 0.0
	for i, want := range references(job) {
		got := loaded.sequence(want.Texts)
		if !slices.Equal(got.IDs, want.IDs) || !slices.Equal(got.Types, want.Types) {
			t.Errorf("row %d: tokens %v, want %v %v", i, got, want.IDs, want.Types)
		}
		gap := furthest(must(loaded.pass(job)(t.Context(), want.IDs, want.Types)), want.Output)
		if !(gap <= tolerance) {
			t.Errorf("row %d (%d tokens): off by %g", i, len(want.IDs), gap)
		}
		longest, worst = max(longest, len(want.IDs)), max(worst, gap)
	}
	if longest < 490 {
		t.Errorf("the longest fixture has only %d tokens", longest)
	}
	t.Logf("off by at most %.1g, with up to %d tokens", worst, longest)
}
