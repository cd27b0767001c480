package eval

import (
	"cmp"
	"fmt"
	"slices"

	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/report"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/pipeline"
)

// Addition says which cases to add to a suite.
type Addition struct {
	Suite string
	// Report is a JSON report, or "". Cases picks from it; if empty, those that did not pass.
	Report   string
	Cases    []string
	Captures []pipeline.Capture
	// Kind, if not "", replaces each case's own.
	Kind string
	// KeepAnswer records the answer, so that it is graded and the model is not asked.
	KeepAnswer bool
}

// Add appends cases to a suite, or creates it, and returns their ids. It adds all or none.
func Add(a Addition) (ids []string, err error) {
	kind, err := suite.ParseKind(a.Kind)
	if err != nil {
		return nil, err
	}
	found, err := a.reported()
	if err != nil {
		return nil, err
	}
	for _, kept := range a.Captures {
		c := suite.Case{ID: kept.Result.ID, Kind: kind, Question: kept.Question, Note: "Captured on " + kept.Time.Format("2006-01-02") + "."}
		for _, turn := range kept.History {
			c.History = append(c.History, suite.Turn(turn))
		}
		found = append(found, outcome.Case{Input: c, Answer: kept.Answer, Result: &kept.Result})
	}
	var cases []suite.Case
	for _, graded := range found {
		c := graded.Input
		if c.Answer = nil; graded.Result != nil && a.KeepAnswer {
			c.Answer = &graded.Answer
		}
		if graded.Result != nil && c.Sources == nil {
			passages := slices.DeleteFunc(slices.Clone(graded.Result.Sources), func(p ground.Passage) bool { return p.N == 0 })
			if a.KeepAnswer {
				passages = byNumber(passages)
			}
			c.Sources = sourcesOf(passages...)
		}
		if a.Kind != "" {
			c.Kind, c.Expected.Handoff = kind, c.Expected.Handoff && kind == suite.Silent
		}
		cases, ids = append(cases, c), append(ids, c.ID)
	}
	if len(cases) == 0 {
		return nil, nil
	}
	return ids, suite.Append(a.Suite, cases...)
}

func (a Addition) reported() ([]outcome.Case, error) {
	if a.Report == "" {
		return nil, nil
	}
	run, err := report.Read(a.Report)
	if err != nil {
		return nil, err
	}
	for _, id := range a.Cases {
		if !slices.ContainsFunc(run.Cases, func(c outcome.Case) bool { return c.Input.ID == id }) {
			return nil, fmt.Errorf("%s has no case %q", a.Report, id)
		}
	}
	return slices.DeleteFunc(run.Cases, func(c outcome.Case) bool {
		if len(a.Cases) > 0 {
			return !slices.Contains(a.Cases, c.Input.ID)
		}
		return c.Status == outcome.Pass
	}), nil
}

// byNumber puts each passage at the place that its number names, since a case's sources are
// numbered by place, and a kept answer's markers must still find them.
func byNumber(passages []ground.Passage) (placed []ground.Passage) {
	for _, p := range passages {
		for len(placed) < p.N {
			placed = append(placed, ground.Passage{Text: "(This source did not reach the prompt.)"})
		}
		placed[p.N-1] = p
	}
	return placed
}

func sourcesOf(passages ...ground.Passage) []suite.Source {
	sources := []suite.Source{}
	for _, p := range passages {
		sources = append(sources, suite.Source{
			Document: p.Document, Title: cmp.Or(p.Title, p.Heading), Version: p.Version, Effective: p.Effective, Superseded: p.Superseded,
			Section: p.Section, Page: p.Page, Provenance: string(p.Provenance), URL: p.URL, Text: p.Text,
		})
	}
	return sources
}
