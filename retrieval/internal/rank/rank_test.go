package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func unit(random *rand.Rand, size int) []float32 {
	v := make([]float32, size)
	var squares float64
	for i := range v {
		v[i] = float32(random.NormFloat64())
		squares += float64(v[i] * v[i])
	}
	for i := range v {
		v[i] /= float32(math.Sqrt(squares))
	}
	return v
}

func TestCosineIsCloseToExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	largest := slices.Repeat([]float32{0.125}, 64) // every lane at its limit
	pairs := [][2][]float32{{largest, largest}}
	for _, size := range []int{100, 384, 1536} {
		for range 50 {
			pairs = append(pairs, [2][]float32{unit(random, size), unit(random, size)})
		}
	}
	for _, pair := range pairs {
		var want float32
		for i := range pair[0] {
			want += pair[0][i] * pair[1][i]
		}
		codes, scale := quantize(pair[0])
		p := newProbe(pair[1])
		if got, want := p.dot(codes), p.portableDot(codes); got != want {
			t.Fatalf("this processor's product is %d, the portable one %d", got, want)
		}
		if got := p.cosine(codes, sum(codes), scale); math.Abs(float64(got-want)) > 0.006 {
			t.Fatalf("%d dimensions: got %f, want %f", len(pair[0]), got, want)
		}
	}
}

func TestEitherMethodFindsAPassage(t *testing.T) {
	var s Shard
	data := AppendFeatures(nil, Terms("opening hours"), []float32{0, 1, 0})
	data = AppendFeatures(data, Terms("Refunded in cafés"), []float32{0, 1, 0})
	data = AppendFeatures(data, Terms("money back"), []float32{1, 0, 0})
	if err := s.Add(1, "a.md", data); err != nil {
		t.Fatal(err)
	}
	hits, err := Search([]*Shard{&s}, Query{Terms: Terms("CAFE refunds"), Vector: []float32{1, 0, 0}}, 3)
	if want := []Hit{{0, 1, 2}, {0, 1, 1}, {0, 1, 0}}; err != nil || !slices.Equal(hits, want) {
		t.Errorf("got %v, %v; want %v", hits, err, want)
	}
	if _, err := Search([]*Shard{&s}, Query{Vector: make([]float32, 64)}, 3); err == nil {
		t.Error("a vector of another size was compared")
	}
	if err := new(Shard).Add(1, "a.md", data[:len(data)-1]); err == nil {
		t.Error("damaged features were loaded")
	}
}

func TestWordsDecideWhenVectorsBarelyDiffer(t *testing.T) {
	var s Shard
	data := AppendFeatures(nil, Terms("hours"), []float32{0.62, 0.78})
	if err := s.Add(1, "a.md", AppendFeatures(data, Terms("refunds"), []float32{0.6, 0.8})); err != nil {
		t.Fatal(err)
	}
	hits, err := Search([]*Shard{&s}, Query{Terms: Terms("refund"), Vector: []float32{1, 0}}, 1)
	if err != nil || hits[0].Seq != 1 {
		t.Errorf("got %v, %v", hits, err)
	}
}
