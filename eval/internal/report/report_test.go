package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
)

func runOf(floor suite.Floor, statuses ...outcome.Status) outcome.Run {
	run := outcome.Run{Format: outcome.Format, Floor: floor, Planned: len(statuses)}
	for i, status := range statuses {
		run.Cases = append(run.Cases, outcome.Case{Input: suite.Case{ID: fmt.Sprint(i), Kind: suite.Ordinary}, Status: status})
	}
	return run
}

func TestGate(t *testing.T) {
	interrupted, drafted := runOf(nil, outcome.Pass), runOf(nil, outcome.Pass, outcome.Fail)
	interrupted.Planned, drafted.Cases[1].Input.Draft = 2, true
	for _, test := range []struct {
		run outcome.Run
		why string
	}{
		{drafted, ""},
		{runOf(suite.Floor{"overall": 0.5}, outcome.Pass, outcome.Fail), ""},
		{runOf(nil, outcome.Pass, outcome.Ungraded, outcome.Error), "1 of 3"},
		{runOf(suite.Floor{"overall": 0, "ordinary": 1}, outcome.Fail), "ordinary: 0 of 1"},
		{runOf(suite.Floor{"silent": 0}, outcome.Pass), "silent has a floor"},
		{runOf(suite.Floor{"overall": 0}), "no case"},
		{interrupted, "interrupted"},
	} {
		if s := Summarise(test.run); s.Passed != (test.why == "") || !strings.Contains(fmt.Sprint(s.Reasons), test.why) {
			t.Errorf("want %q, got %v", test.why, s.Reasons)
		}
	}
}

func TestWilson(t *testing.T) {
	if low, high := Wilson(0.8, 10); math.Abs(low-0.4902) > 1e-4 || math.Abs(high-0.9433) > 1e-4 {
		t.Error(low, high)
	}
}

func TestChanges(t *testing.T) {
	r := Report{runOf(nil, outcome.Fail, outcome.Pass), new(runOf(nil, outcome.Pass, outcome.Fail, outcome.Pass))}
	if got := fmt.Sprint(r.changes()); got != "[newly failing: 0 (pass → fail) newly passing: 1 (fail → pass) gone: 2 (pass)]" {
		t.Error(got)
	}
}

func TestTextStaysText(t *testing.T) {
	const awkward = "<script>\x1b[2J\x00"
	run := runOf(suite.Floor{"overall": 0.5}, outcome.Fail)
	run.Cases[0].Problems, run.Cases[0].Result = []string{awkward}, &ground.Result{
		Sources: []ground.Passage{{N: 1, Text: "Before. Here. After."}},
		Claims:  []ground.Claim{{Text: awkward, Support: new(0.2), Citations: []ground.Citation{{N: 1, Evidence: "Here."}, {N: 9}}}},
	}
	var terminal, page, junit bytes.Buffer
	r := Report{Run: run}
	if err := errors.Join(r.Terminal(&terminal, false), r.HTML(&page), r.JUnit(&junit), xml.Unmarshal(junit.Bytes(), new(struct{}))); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(terminal.String(), "\x1b\x00") {
		t.Errorf("%q", &terminal)
	}
	if strings.Contains(page.String(), "<script>") || !strings.Contains(page.String(), "Before. <mark>Here.</mark> After.") {
		t.Error(&page)
	}
}
