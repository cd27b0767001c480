package main

import (
	"strings"
	"testing"
)

func TestSplitterReport(t *testing.T) {
	answer := labelledAnswer{Answer: "Hello! It is red [1]. It is big. That is life. I hope this helps! It is old.", Sentences: []struct{ Text, Label string }{
		{"Hello!", "no_citation_needed"}, {"It is red [1].", "supported"}, {"It is big.", "uncited"}, {"That is life.", "no_citation_needed"},
		{"I hope this helps!", "uncited"}, {"It is old.", "unlabelled"}, {"It is elsewhere.", "supported"},
	}}
	var out strings.Builder
	if err := reportSplitter(&out, []labelledAnswer{answer}); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.Count(got, "| 2 | 1 | 1 | 1 | 66.7% | 66.7% |") != 2 || !strings.Contains(got, "left out: 1.") {
		t.Errorf("got %s", got)
	}
}
