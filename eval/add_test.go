package eval

import (
	"path/filepath"
	"testing"

	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/pipeline"
)

func TestAKeptAnswersMarkersStillFindTheirSources(t *testing.T) {
	// Passage judging dropped the app's second source, and ranked its third first.
	sources := []ground.Passage{{N: 3, Text: "A late payment costs $25."}, {N: 1, Text: "Invoices are due in 14 days."}}
	path := filepath.Join(t.TempDir(), "cases.yaml")
	_, err := Add(Addition{Suite: path, KeepAnswer: true, Captures: []pipeline.Capture{{
		Question: "What if I pay late?", Answer: "It costs $25 [3].", Result: ground.Result{ID: "late", Sources: sources},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	added, err := suite.Load(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := added.Cases[0].Sources
	for _, want := range sources {
		if len(got) < want.N || got[want.N-1].Text != want.Text {
			t.Errorf("[%d] no longer names %q: %+v", want.N, want.Text, got)
		}
	}
}
