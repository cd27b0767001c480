package passages

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/embedded/embeddedtest"
	"plumbline/internal/testenv"
)

const (
	fees    = "Invoices are due on the first of the month. The late fee is $25."
	dogs    = "Dogs are not allowed in the library."
	parking = "Visitors must pay for parking at the machine by the entrance."
)

func ask(question, passage string) Query {
	return Query{Readings: []string{question}, Passage: ground.Passage{Text: passage}}
}

func route(t *testing.T, query Query) string {
	t.Helper()
	scores, err := New(embeddedtest.Models(t)).Judge(t.Context(), query)
	switch {
	case err != nil:
		t.Fatalf("%q: %v", query.Readings, err)
	case scores.Relevant < RelevantFrom:
		return "irrelevant"
	case scores.Contradicts >= ConflictFrom:
		return "conflict"
	case scores.Evidence < EvidenceFrom:
		return "no evidence"
	}
	return "kept"
}

func TestRoutes(t *testing.T) {
	for _, c := range []struct{ question, passage, want string }{
		{"What is the late fee?", fees, "kept"},
		{"What is the late fee?", dogs, "irrelevant"},
		{"What is the late fee?", "What is the late fee? When is it charged?", "no evidence"},
		{"What is the late fee?", "# Contents\n\n- [The late fee](#late-fee)\n- [Refunds](#refunds)", "no evidence"},
		{"Why is the late fee $40?", fees, "conflict"},
		{"The late fee is $40. How do I pay it?", fees, "conflict"},
		{"Why is the late fee $25?", fees, "kept"},
		{"Is the late fee $40?", fees, "kept"},
		{"The late fee is $40.", fees, "kept"},
		{"late fee", fees, "kept"},
		{"Can I bring a dog?", dogs, "kept"},
		{"Why are dogs allowed in the library?", dogs, "conflict"},
		{"Why aren't dogs allowed in the library?", dogs, "kept"},
		{"Why is parking free for visitors?", parking, "conflict"},
		{"How do I cancel my plan?", "You cannot cancel your plan by phone.", "kept"},
		{"How do I check my 28 kg bag?", "A checked bag may weigh up to 23 kg.", "kept"},
		{"Summarise this", parking, "kept"},
		{"What is this document about?", parking, "kept"},
		{"Summarise the French Revolution", parking, "irrelevant"},
	} {
		if got := route(t, ask(c.question, c.passage)); got != c.want {
			t.Errorf("%q over %q: %s, want %s", c.question, c.passage, got, c.want)
		}
	}
}

func TestHeadingsAndEarlierTurnsCount(t *testing.T) {
	query := ask("What is the late fee for library books?", "See the desk.")
	bare := route(t, query)
	query.Passage.Heading = "Library books > Late fee"
	if headed := route(t, query); bare != "irrelevant" || headed != "kept" {
		t.Errorf("%s without its heading and %s with it", bare, headed)
	}
	query = ask("And why?", fees)
	query.Readings = append(query.Readings, "Why is the late fee $40? And why?")
	if got := route(t, query); got != "kept" {
		t.Errorf("a later turn: %s", got)
	}
}

func TestOtherLanguagesAreNotJudged(t *testing.T) {
	for _, query := range []Query{
		ask("Wie hoch ist die Gebühr für eine verspätete Zahlung?", fees),
		ask("What is the late fee?", "Die Gebühr beträgt 25 Dollar und ist sofort fällig."),
		{Passage: ground.Passage{Text: fees}},
	} {
		if _, err := New(&scripted{}).Judge(t.Context(), query); !errors.Is(err, ground.UnsupportedLanguage) {
			t.Errorf("%+v: %v", query, err)
		}
	}
}

// scripted gives one logit, and counts the entailment passes.
type scripted struct {
	logit  float64
	err    error
	passes int
}

func (s *scripted) Rerank(context.Context, string, string) (float64, error) { return s.logit, nil }

func (s *scripted) Entail(context.Context, string, string) (embedded.Entailment, error) {
	s.passes++
	return embedded.Entailment{Contradicts: 1}, s.err
}

func TestRelevanceRisesWithTheLogit(t *testing.T) {
	for _, question := range []string{"What is the late fee?", "late fee", "Summarise this"} {
		last := 0.0
		for logit := -12.0; logit <= 12; logit += 0.25 {
			got, err := New(&scripted{logit: logit}).Relevance(t.Context(), ask(question, fees))
			if err != nil || got <= last || got >= 1 {
				t.Fatalf("%q at %v: %v after %v (%v)", question, logit, got, last, err)
			}
			if last = got; logit == -10 && question != "Summarise this" && math.Abs(got-0.05) > 1e-9 {
				t.Errorf("%q: the floor is %v", question, got)
			}
		}
	}
}

func TestEntailmentRunsOnlyOnASignOfAClash(t *testing.T) {
	for question, want := range map[string]int{
		"Can I bring a dog?":                       0,
		"Why are dogs not allowed in the library?": 0,
		"Why are dogs allowed in the library?":     1,
	} {
		models := &scripted{logit: 5}
		if _, err := New(models).Judge(t.Context(), ask(question, dogs)); err != nil || models.passes != want {
			t.Errorf("%q: %d passes, want %d (%v)", question, models.passes, want, err)
		}
	}
	failing := New(&scripted{logit: 5, err: context.DeadlineExceeded})
	if _, err := failing.Judge(t.Context(), ask("Why are dogs allowed in the library?", dogs)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a failed pass gave %v", err)
	}
}

func FuzzAnyTextIsJudged(f *testing.F) {
	testenv.Seed(f, "Why is the late fee $40?", fees, "The late fee is $30 a month.")
	testenv.Seed(f, "Since ?", "", "\xff")
	testenv.Seed(f, "Why can't the 2nd dog's 20kg bag fly on May 3?", dogs, strings.Repeat("5 days ", 300))
	f.Fuzz(func(t *testing.T, question, a, b string) {
		judge := New(&scripted{logit: 5})
		scores, err := judge.Judge(t.Context(), ask(question, a))
		if err == nil && (scores.Relevant < RelevantFrom || scores.Relevant > 1) {
			t.Errorf("%+v", scores)
		}
		if found, err := judge.Disagreements(t.Context(), []string{question}, []ground.Passage{{Text: a}, {Text: a}}); err != nil || len(found) > 0 {
			t.Errorf("a passage disagrees with itself: %v (%v)", found, err)
		}
		if found := FigureDisagreements([]string{question}, []ground.Passage{{Text: a}, {Text: b}}); len(found) > 1 {
			t.Errorf("one pair gave %v", found)
		}
	})
}
