package support

import (
	"crypto/sha256"
	_ "embed" // the built-in fit
	"encoding/hex"
	"encoding/json"
	"fmt"
	"sync"

	"plumbline/internal/logistic"
)

// Fit is a logistic regression over the features. One that it does not name has no weight.
type Fit struct {
	Bias    float64            `json:"bias"`
	Weights map[string]float64 `json:"weights"`
	// Caution is the share taken off negative log-odds, so that fewer good claims are removed. It moves no verdict.
	Caution float64 `json:"caution"`
}

// fitJSON is written by "go run ./judging/cmd/fit claims --write".
//
//go:embed fit.json
var fitJSON []byte

var builtIn = sync.OnceValue(func() Fit {
	var fit Fit
	if err := json.Unmarshal(fitJSON, &fit); err != nil {
		panic("support: the built-in fit is malformed: " + err.Error())
	}
	return fit
})

func (f Fit) predict(r *reading) float64 {
	logOdds := f.Bias
	for _, feature := range features {
		if weight := f.Weights[feature.name]; weight != 0 {
			logOdds += weight * feature.measure(r)
		}
	}
	if logOdds < 0 {
		logOdds *= 1 - f.Caution
	}
	return logistic.Sigmoid(logOdds)
}

func (f Fit) digest(modelRevision string) string {
	sum := sha256.Sum256(fmt.Append(nil, modelRevision, f)) // fmt prints maps in key order
	return hex.EncodeToString(sum[:4])
}
