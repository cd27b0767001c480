package main

import (
	"context"
	"path/filepath"
	"strings"

	"plumbline/internal/embedded"
	"plumbline/judging/internal/geometry"
)

// geometryRow is a row of answers/ or of claims/.
type geometryRow struct {
	Question, Answer, Claim, Label string
	Passages                       []string
	Sources                        []struct{ Text string }
	Sentences                      []struct{ Label string }
}

// labelled calls an answer grounded if a sentence is supported and none is at fault.
func (r geometryRow) labelled() (grounded, known bool) {
	if r.Label != "" {
		return r.Label == "supported", true
	}
	for _, sentence := range r.Sentences {
		if sentence.Label == "supported" {
			grounded = true
		} else if sentence.Label != "unlabelled" {
			return false, true
		}
	}
	return grounded, grounded
}

type geometryPoint struct {
	set string
	// question numbers the distinct questions.
	question          int
	grounded          bool
	sgi, swappedSGI   float64
	direction         []float64
	response, context []float32
	toQuestion        float64
}

func readGeometry(ctx context.Context, opts options, models *embedded.Models) ([]geometryPoint, error) {
	embedder, err := openEmbedder(opts.cache, models)
	if err != nil {
		return nil, err
	}
	defer embedder.Close()
	var points []geometryPoint
	questions := map[string]int{}
	for _, set := range []string{"answers/ragtruth_qa", "claims/gensearch"} {
		rows, err := readLines[geometryRow](filepath.Join(opts.data, set+".jsonl"))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			grounded, known := row.labelled()
			if !known || row.Question == "" {
				continue
			}
			for _, source := range row.Sources {
				row.Passages = append(row.Passages, source.Text)
			}
			v, err := embedder.Embed(ctx, []string{row.Question, row.Answer + row.Claim, strings.Join(row.Passages, "\n\n")})
			if err != nil {
				return nil, err
			}
			if _, seen := questions[row.Question]; !seen {
				questions[row.Question] = len(questions)
			}
			toQuestion := geometry.Angle(v[1], v[0])
			points = append(points, geometryPoint{
				set: set, question: questions[row.Question], grounded: grounded, response: v[1], context: v[2], toQuestion: toQuestion,
				sgi: geometry.SGI(toQuestion, geometry.Angle(v[1], v[2])), direction: geometry.Direction(v[0], v[1]),
			})
		}
	}
	swapContexts(points)
	return points, nil
}

// swapContexts scores each response against the context of the next different question.
func swapContexts(points []geometryPoint) {
	for i, point := range points {
		for step := range points {
			if other := points[(i+step)%len(points)]; other.question != point.question {
				points[i].swappedSGI = geometry.SGI(point.toQuestion, geometry.Angle(point.response, other.context))
				break
			}
		}
	}
}
