package embedded

import (
	"cmp"
	"slices"
	"testing"

	"plumbline/internal/nn"
)

func BenchmarkPass(b *testing.B) {
	realModels(b)
	for _, precision := range []nn.Precision{nn.Float32, nn.Int8} {
		models := New(Options{Precision: precision})
		defer models.Close()
		for _, job := range builtInJobs {
			b.Run(string(job)+"/"+string(precision), func(b *testing.B) {
				run := must(models.model(b.Context(), job)).pass(job)
				ids, types := lastTokens(job, 128)
				b.ReportAllocs()
				for b.Loop() {
					must(run(b.Context(), ids, types))
				}
			})
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	realModels(b)
	for b.Loop() {
		m := New(Options{})
		if err := cmp.Or(m.Load(b.Context(), builtInJobs...), m.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

// lastTokens returns the end of the longest fixture, which has both segments.
func lastTokens(job Job, n int) (ids, types []int32) {
	row := slices.MaxFunc(references(job), func(a, b reference) int { return len(a.IDs) - len(b.IDs) })
	return row.IDs[len(row.IDs)-n:], row.Types[len(row.IDs)-n:]
}
