package main

import (
	"math"
	"testing"

	"plumbline/internal/logistic"
)

func TestAveragePrecisionTakesTiesTogether(t *testing.T) {
	outcomes := []logistic.Outcome{{Score: 0.9, Positive: true}, {Score: 0.5, Positive: true}, {Score: 0.5}, {Score: 0.1}}
	if got, want := averagePrecision(outcomes), (1+2.0/3)/2; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHarmShareGivesWilsonsInterval(t *testing.T) {
	if got, want := harmShare(5, 10), "50.0% (23.7–76.3)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDescendFindsTheBottomOfANarrowValley(t *testing.T) {
	x := descend([]float64{0, 0}, func(x []float64) (float64, []float64) {
		a, b := x[0]-3, x[1]+2
		return 1000*a*a + 10*b*b, []float64{2000 * a, 20 * b}
	})
	if math.Abs(x[0]-3) > 0.02 || math.Abs(x[1]+2) > 0.02 {
		t.Errorf("stopped at %v", x)
	}
}
