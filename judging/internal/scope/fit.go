package scope

import (
	_ "embed" // the built-in fit
	"encoding/json"
	"sync"

	"plumbline/internal/logistic"
)

// Fit is the judge's regressions. It holds only for the built-in embedding model.
type Fit struct {
	// Social reads a text's embedding, and SmallTalk weighs its reading with Measures.Talk.
	Social    logistic.Model `json:"social"`
	SmallTalk logistic.Model `json:"small_talk"`
	InScope   logistic.Model `json:"in_scope"`
}

// Measures are the features of one text.
type Measures struct {
	Embedding, Talk, Scope []float64
	// Open marks an agent with no subject, for which Scope means nothing.
	Open bool
	// Terse marks an agent whose description leaves most unsaid. It is also the last of Scope.
	Terse bool
}

// TalkFeatures returns the input of Fit.SmallTalk.
func (m Measures) TalkFeatures(social logistic.Model) []float64 {
	return append([]float64{logistic.Logit(social.Predict(m.Embedding))}, m.Talk...)
}

// fitJSON is written by "go run ./judging/cmd/fit scope --write".
//
//go:embed fit.json
var fitJSON []byte

var builtIn = sync.OnceValue(func() Fit {
	var fit Fit
	if err := json.Unmarshal(fitJSON, &fit); err != nil {
		panic("scope: the built-in fit is malformed: " + err.Error())
	}
	return fit
})

func (f Fit) smallTalk(m Measures) float64 { return f.SmallTalk.Predict(m.TalkFeatures(f.Social)) }
