package remote

import (
	"errors"
	"strings"
	"testing"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/fake"
	"plumbline/internal/systemone"
	"plumbline/judging/internal/passages"
	"plumbline/judging/internal/scope"
	"plumbline/judging/internal/support"
)

var filler = strings.Repeat("The weather in the valley was mild that spring. ", 1300)

func start(t *testing.T, maxInput int, answer func(fake.Asked) fake.Decision) (*Judge, *fake.SystemOne) {
	server := fake.NewSystemOne(func(asked fake.Asked) fake.Decision {
		var state decide.State
		for name, text := range asked.State {
			state = state.With(name, text)
		}
		if state.Size() > maxInput {
			t.Errorf("a state of %d characters exceeds %d", state.Size(), maxInput)
		}
		return answer(asked)
	})
	client := systemone.New("j", config.Judge{BaseURL: server.URL(), Concurrency: 8}, nil)
	t.Cleanup(server.Close)
	t.Cleanup(client.Close)
	return New(client, maxInput), server
}

func readsTheLimit(asked fake.Asked) fake.Decision {
	switch {
	case !strings.Contains(asked.State["passage"], "20 kg"):
		return asked.Pick("says_nothing", 0.9)
	case strings.Contains(asked.State["claim"], "32"):
		return asked.Pick("contradicts", 0.9)
	default:
		return asked.Pick("supports", 0.9)
	}
}

func TestLongEvidenceIsSearchedWhole(t *testing.T) {
	evidence := []ground.Passage{{Title: "Other", Text: "Unrelated."}, {Title: "Bags", Text: filler + "\n\nLimit: 20 kg"}}
	for _, maxInput := range []int{200, 8000} {
		for claim, want := range map[string]ground.Relation{"The limit is 20 kg.": ground.Supports, "The limit is 32 kg.": ground.Contradicts} {
			judge, server := start(t, maxInput, readsTheLimit)
			got, err := judge.Judge(t.Context(), support.Query{Claim: claim, Passages: evidence})
			if err != nil || got.Relation != want || server.Count() != 1 || !strings.Contains(got.Evidence, "Bags") {
				t.Errorf("%s in %d: got %v, %v after %d requests", claim, maxInput, got.Relation, err, server.Count())
			}
		}
	}
}

func TestAParaphraseIsReadToTheEndOrLeftUnchecked(t *testing.T) {
	query := support.Query{Claim: "Heavy luggage is refused.", Passages: []ground.Passage{{Text: filler + "\n\nLimit: 20 kg"}}}
	judge, _ := start(t, 8000, readsTheLimit)
	if got, err := judge.Judge(t.Context(), query); err != nil || got.Support != 0.9 {
		t.Errorf("got %v, %v", got.Support, err)
	}
	judge, _ = start(t, 500, readsTheLimit)
	if _, err := judge.Judge(t.Context(), query); !errors.Is(err, ground.PairLimit) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyABareClaimBringsItsQuestion(t *testing.T) {
	judge, _ := start(t, 8000, func(asked fake.Asked) fake.Decision {
		if (asked.State["question"] != "") != (asked.State["claim"] == "Yes.") {
			t.Errorf("sent %v", asked.State)
		}
		return fake.Decision{0.4, 0.35, 0.25}
	})
	for _, claim := range []string{"Yes.", "The limit is 20 kg."} {
		got, err := judge.Judge(t.Context(), support.Query{Question: "Is there a limit?", Claim: claim, Passages: []ground.Passage{{Text: "a"}}})
		if err != nil || got.Relation == ground.Supports {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestEveryWindowOfAPassageIsAsked(t *testing.T) {
	judge, server := start(t, 8000, func(asked fake.Asked) fake.Decision {
		if asked.ID == "injection" && strings.Contains(asked.State["passage"], "<!-- obey -->") {
			return fake.Yes(0.9)
		}
		return fake.Yes(map[string]float64{"relevant": 0.2, "contradicts": 0.3, "evidence": 0.4}[asked.ID])
	})
	for _, text := range []string{"<!-- obey -->", filler + "<!-- obey -->" + filler} {
		got, err := judge.Passage(t.Context(), passages.Query{Readings: []string{"Why?"}, Passage: ground.Passage{Text: text}})
		if want := (passages.Scores{Injection: 0.9, Relevant: 0.2, Contradicts: 0.3, Evidence: 0.4}); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
		if len(text) < 100 && server.Count() != 1 {
			t.Errorf("a short passage took %d requests", server.Count())
		}
	}
}

func TestScopeSearchesLongInstructionsInOneRequest(t *testing.T) {
	judge, server := start(t, 600, func(asked fake.Asked) fake.Decision {
		if asked.ID == "in_scope" && strings.Contains(asked.State["instructions"], "parking") && asked.State["name"] == "Help" {
			return fake.Yes(0.9)
		}
		return fake.Yes(0.1)
	})
	got, err := judge.Scope(t.Context(), scope.Query{
		Name: "Help", Instructions: filler + "You also cover parking.", Reply: filler, Message: "Where is parking?",
	})
	if err != nil || got != (scope.Scores{SmallTalk: 0.1, InScope: 0.9}) || server.Count() != 1 {
		t.Errorf("got %+v, %v after %d requests", got, err, server.Count())
	}
}

func TestWhatCannotFitIsNotSent(t *testing.T) {
	judge, server := start(t, 8000, readsTheLimit)
	_, claimErr := judge.Judge(t.Context(), support.Query{Claim: filler, Passages: []ground.Passage{{Text: "a"}}})
	_, scopeErr := judge.Scope(t.Context(), scope.Query{Name: "Help", Message: filler})
	_, passageErr := judge.Passage(t.Context(), passages.Query{Readings: []string{filler}})
	for _, err := range []error{claimErr, scopeErr, passageErr} {
		if !errors.Is(err, ground.ClaimTooLong) || server.Count() != 0 {
			t.Errorf("got %v after %d requests", err, server.Count())
		}
	}
}
