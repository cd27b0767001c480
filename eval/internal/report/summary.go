// Package report works out the gate, and writes a run for people and for programs.
package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
)

// Summary is the arithmetic of a run. Drafts count only towards Drafts.
type Summary struct {
	// Passed is the gate; Reasons says why it is false.
	Passed  bool     `json:"passed"`
	Reasons []string `json:"reasons"`
	// Rates has the overall rate, then that of each kind which has a case or a floor.
	Rates       []Rate `json:"rates"`
	Drafts      Rate   `json:"drafts"`
	Grounding   Rate   `json:"grounding"`
	Correctness Rate   `json:"correctness"`
	// GroundedAndWrong names the cases that follow their sources but fail an expected fact.
	GroundedAndWrong []string              `json:"grounded_and_wrong"`
	Enforce          map[ground.Action]int `json:"enforce"`
}

// Rate is a share of passes with its 95% Wilson interval.
type Rate struct {
	Name   string   `json:"name"`
	Passed int      `json:"passed"`
	Total  int      `json:"total"`
	Rate   float64  `json:"rate"`
	Low    float64  `json:"low"`
	High   float64  `json:"high"`
	Floor  *float64 `json:"floor,omitempty"`
}

// Wilson returns the 95% interval of a share seen in n trials.
func Wilson(share, n float64) (low, high float64) {
	if n == 0 {
		return 0, 1
	}
	const z = 1.959964
	centre, half := share+z*z/(2*n), z*math.Sqrt(max(0, share*(1-share))/n+z*z/(4*n*n))
	return max(0, (centre-half)/(1+z*z/n)), min(1, (centre+half)/(1+z*z/n))
}

func (r *Rate) add(status outcome.Status) {
	r.Total++
	if status == outcome.Pass {
		r.Passed++
	}
	r.Rate = float64(r.Passed) / float64(r.Total)
	r.Low, r.High = Wilson(r.Rate, float64(r.Total))
}

func newRate(name string) Rate { return Rate{Name: name, High: 1} }

// Summarise counts a run's cases and holds them to its floors.
func Summarise(run outcome.Run) Summary {
	s := Summary{
		Reasons: []string{}, GroundedAndWrong: []string{}, Enforce: map[ground.Action]int{}, Rates: rates(run),
		Drafts: newRate("drafts"), Grounding: newRate("grounding"), Correctness: newRate("correctness"),
	}
	for _, c := range run.Cases {
		s.count(c)
	}
	if len(run.Cases) < run.Planned {
		s.fail("the run was interrupted after %d of %d cases", len(run.Cases), run.Planned)
	}
	for _, rate := range s.Rates {
		switch {
		case rate.Floor == nil:
		case rate.Total == 0 && rate.Name == suite.Overall:
			s.fail("no case counts towards the gate (drafts do not)")
		case rate.Total == 0:
			s.fail("%s has a floor, but no case that counts", rate.Name)
		case rate.Rate < *rate.Floor:
			s.fail("%s: %d of %d passed, below the floor of %s", rate.Name, rate.Passed, rate.Total, percent(*rate.Floor))
		}
	}
	s.Passed = len(s.Reasons) == 0
	return s
}

func (s *Summary) fail(format string, args ...any) {
	s.Reasons = append(s.Reasons, fmt.Sprintf(format, args...))
}

func (s *Summary) count(c outcome.Case) {
	if c.Input.Draft {
		s.Drafts.add(c.Status)
		return
	}
	s.Grounding.add(c.Grounding)
	if c.Correctness != "" {
		s.Correctness.add(c.Correctness)
	}
	if groundedAndWrong(c) {
		s.GroundedAndWrong = append(s.GroundedAndWrong, c.Input.ID)
	}
	if c.Enforce != nil {
		s.Enforce[c.Enforce.Action]++
	}
}

func groundedAndWrong(c outcome.Case) bool {
	return c.Grounding == outcome.Pass && c.Correctness == outcome.Fail
}

func rates(run outcome.Run) (all []Rate) {
	floors := suite.Floor{suite.Overall: 1}
	maps.Copy(floors, run.Floor)
	names := []string{suite.Overall}
	for _, kind := range suite.Kinds {
		names = append(names, string(kind))
	}
	for _, name := range slices.Sorted(maps.Keys(floors)) {
		if !slices.Contains(names, name) {
			names = append(names, name) // A misspelt floor must fail, not vanish.
		}
	}
	for _, name := range names {
		rate := newRate(name)
		for _, c := range run.Cases {
			if !c.Input.Draft && (name == suite.Overall || name == string(c.Input.Kind)) {
				rate.add(c.Status)
			}
		}
		if floor, set := floors[name]; set {
			rate.Floor = &floor
		}
		if rate.Total > 0 || rate.Floor != nil {
			all = append(all, rate)
		}
	}
	return all
}

// Rows lists the gate's rates, then the others that have a case.
func (s Summary) Rows() []Rate {
	others := slices.DeleteFunc([]Rate{s.Grounding, s.Correctness, s.Drafts}, func(r Rate) bool { return r.Total == 0 })
	return slices.Concat(s.Rates, others)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
