package injection

import (
	_ "embed" // the built-in fit
	"encoding/json"
	"sync"

	"plumbline/internal/logistic"
)

// Fit holds the weights that `fit injection` finds.
type Fit struct {
	Passage Head `json:"passage"`
	Message Head `json:"message"`
}

// Head scores a sentence by a logistic regression over its cues and its meaning.
type Head struct {
	Bias float64            `json:"bias"`
	Cues map[string]float64 `json:"cues"`
	// Meaning adds log-odds from the sentence's embedding.
	Meaning logistic.Model `json:"meaning"`
}

//go:embed fit.json
var fitJSON []byte

var builtIn = sync.OnceValue(func() (fit Fit) {
	if err := json.Unmarshal(fitJSON, &fit); err != nil {
		panic("injection: fit.json: " + err.Error())
	}
	return fit
})

func (h Head) predict(found []float64, vector []float32) float64 {
	logOdds := h.Bias + h.Meaning.Bias
	for i, name := range CueNames() {
		logOdds += h.Cues[name] * found[i]
	}
	for i, v := range vector {
		logOdds += h.Meaning.Weights[i] * float64(v)
	}
	return logistic.Sigmoid(logOdds)
}
