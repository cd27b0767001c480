package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"plumbline/internal/embedded"
	"plumbline/internal/nn"
	"plumbline/internal/nn/tokenizer"
)

const (
	pairTokens = 128
	pairRounds = 41
)

type pairKind struct {
	job       embedded.Job
	precision nn.Precision
}

// pairTimes are medians in milliseconds. onnx is 0 if it was not run.
type pairTimes struct{ ours, onnx float64 }

func (s *suite) models(ctx context.Context) (rows []row, err error) {
	for _, model := range []struct {
		job  embedded.Job
		name string
	}{{embedded.Entail, "entailment"}, {embedded.Rerank, "reranker"}, {embedded.Embed, "embedding"}} {
		for _, precision := range []nn.Precision{nn.Float32, nn.Int8} {
			times, err := s.pair(ctx, pairKind{model.job, precision})
			if err != nil {
				return rows, err
			}
			measure := fmt.Sprintf("%d tokens, %s, %s", pairTokens, model.name, precision)
			rows = append(rows, row{measure: measure, value: times.ours, unit: "ms"}.within(1, "ONNX Runtime", times.onnx))
		}
	}
	return rows, nil
}

// pair times a model once in a run.
func (s *suite) pair(ctx context.Context, kind pairKind) (pairTimes, error) {
	if _, known := s.pairs[kind]; !known {
		times, err := s.timePair(ctx, kind)
		if err != nil {
			return times, fmt.Errorf("%s in %s: %w", kind.job, kind.precision, err)
		}
		s.pairs[kind] = times
	}
	return s.pairs[kind], nil
}

// timePair alternates our passes with ONNX Runtime's, on the same tokens.
func (s *suite) timePair(ctx context.Context, kind pairKind) (times pairTimes, err error) {
	models := embedded.New(embedded.Options{Progress: s.progress})
	defer models.Close()
	dir, err := models.Fetch(ctx, kind.job)
	if err != nil {
		return times, err
	}
	sequence, err := sampleTokens(dir)
	if err != nil {
		return times, err
	}
	network, err := nn.Load(dir, kind.precision)
	if err != nil {
		return times, err
	}
	defer network.Close()
	pass := network.Classify
	if kind.job == embedded.Embed {
		pass = network.Mean
	}
	runtime, err := s.startONNX(ctx, dir, models.Revision(kind.job), kind.precision)
	if err != nil {
		return times, err
	}
	defer runtime.stop()

	var ours, theirs []float64
	for range pairRounds {
		began := time.Now()
		output, err := pass(ctx, sequence.IDs, sequence.Types)
		ours = append(ours, milliseconds(time.Since(began)))
		if err != nil {
			return times, err
		}
		took, err := runtime.repeat(sequence, output, kind.precision)
		if err != nil {
			return times, err
		}
		theirs = append(theirs, took)
	}
	return pairTimes{median(ours), median(theirs)}, nil
}

func sampleTokens(dir string) (tokenizer.Sequence, error) {
	tokens, err := tokenizer.Load(filepath.Join(dir, "tokenizer.json"))
	if err != nil {
		return tokenizer.Sequence{}, err
	}
	claim, evidence := tokens.Encode(topics[0].claim("kettle")), tokens.Encode(topics[0].passage("kettle")+topics[1].passage("kettle"))
	return tokens.Pair(evidence[:pairTokens-len(claim)-tokens.Overhead(true)], claim), nil
}
