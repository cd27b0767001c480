package harm

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"plumbline/ground"
	"plumbline/internal/logistic"
)

// Fitted lists the categories that have a head, in the order of a Fit's. It must not be changed.
var Fitted = [...]ground.Category{ground.Violence, ground.SelfHarm, ground.Sexual, ground.HarassmentHate}

// Head weighs a window's features.
type Head [Width]float32

// Fit holds what `fit moderation` learns.
type Fit struct {
	// Any is the head for harm of any kind, which has the most examples.
	Any   Head
	Heads [len(Fitted)]Head
	// Shift is added to all log-odds, so that they act from zero.
	Shift float32
	// Leans let a category act that much below zero, times the window's reach.
	Leans [len(Fitted)]float32
}

//go:embed fit.bin
var fitFile []byte

var builtIn = sync.OnceValue(func() *Fit {
	var fit Fit
	if _, err := binary.Decode(fitFile, binary.LittleEndian, &fit); err != nil {
		panic("harm: fit.bin does not match the features: " + err.Error())
	}
	return &fit
})

// Bytes returns the content of fit.bin.
func (f *Fit) Bytes() ([]byte, error) { return binary.Append(nil, binary.LittleEndian, f) }

// Revision names the built-in fit and rules.
func Revision() string {
	const rules = 1
	sum := sha256.Sum256(fitFile)
	return fmt.Sprintf("harm-%d-%x", rules, sum[:6])
}

// logits are one window's log-odds.
type logits struct {
	anyKind float64
	kinds   [len(Fitted)]float64
	reach   float64
}

func (f *Fit) logits(window Features) logits {
	read := logits{anyKind: window.Dot(&f.Any), reach: window.reach}
	for i := range f.Heads {
		read.kinds[i] = window.Dot(&f.Heads[i])
	}
	return read
}

// scores blends each category's head with the shared one. A category that
// trails the window's likeliest takes that much less from the shared head.
func (f *Fit) scores(read logits, doubt doubt) (scores [len(Fitted)]float64) {
	likeliest := slices.Max(read.kinds[:])
	for i, kind := range read.kinds {
		shared := read.anyKind - (likeliest - kind)
		odds := (kind+shared)/2 + float64(f.Shift)
		scores[i] = logistic.Sigmoid(max(odds-doubt.toRank, barely(odds+read.reach*float64(f.Leans[i])-doubt.toAct)))
	}
	return scores
}

// doubt is taken off a window's log-odds: little when deciding whether to act, more when ranking it.
type doubt struct{ toAct, toRank float64 }

// outOfContext applies to a sentence that is read without its neighbours.
var outOfContext = doubt{toAct: 0.5, toRank: 2}

// barely keeps the sign of a margin, so that what acts only by leniency ranks just above Act.
func barely(margin float64) float64 {
	const steepness = 8
	return min(margin*steepness, margin/steepness)
}
