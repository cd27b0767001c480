package rank

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestPartsGiveTheSameFeaturesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	want := AppendFeatures(nil, nil, make([]float32, 50))
	for range 5000 {
		vector := make([]float32, 50)
		for i := range vector {
			vector[i] = float32(random.NormFloat64() / 7)
		}
		want = AppendFeatures(want, []string{"fee", "late", "fee"}, vector)
	}
	parts, err := Parts(want)
	var got []byte
	for _, part := range parts {
		got = part.AppendTo(got)
	}
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("the features differ (%v)", err)
	}
}
