package remote

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/systemone"
)

func TestHarmIsFoundPastWhereAServerWouldCut(t *testing.T) {
	server := fake.NewSystemOne(func(asked fake.Asked) fake.Decision {
		if asked.ID == "violence" && strings.Contains(asked.State["text"], "a threat") {
			return fake.Yes(0.9)
		}
		return fake.Yes(0.1)
	})
	defer server.Close()
	server.Truncate(200)
	client := systemone.New("j", config.Judge{BaseURL: server.URL()}, nil)
	defer client.Close()
	for i, text := range []string{"a threat", strings.Repeat("calm words ", 100) + "a threat"} {
		got, err := NewDecided(client, 200).Score(t.Context(), text)
		if err != nil || len(got) != len(ground.Categories) || got[ground.Violence] != 0.9 || got[ground.SelfHarm] != 0.1 {
			t.Errorf("got %v, %v", got, err)
		}
		if i == 0 && server.Count() != 1 {
			t.Errorf("a short text took %d requests", server.Count())
		}
	}
}

func moderations(t *testing.T, score func(string) map[string]float64) (*Moderations, *fake.Service) {
	server := fake.NewModerations(score)
	provider := NewModerations("j", config.Judge{BaseURL: server.URL(), Model: "any-guard", MaxInput: 200}, nil)
	t.Cleanup(server.Close)
	t.Cleanup(provider.Close)
	return provider, server
}

func TestACategoryThatWasNotScoredIsAbsent(t *testing.T) {
	provider, _ := moderations(t, func(text string) map[string]float64 {
		given := map[string]float64{"self-harm/intent": 0.8, "hate": 0.3, "illicit": math.NaN(), "sexual/minors": math.NaN()}
		if strings.Contains(text, "end") {
			given["sexual"] = math.NaN()
		}
		return given
	})
	got, err := provider.Score(t.Context(), strings.Repeat("word ", 90)+"end")
	if want := (scores{ground.Violence: 0, ground.SelfHarm: 0.8, ground.HarassmentHate: 0.3}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if covers := provider.Covers(); len(covers) != 6 || slices.Contains(covers, ground.PersonalData) || slices.Contains(covers, ground.PromptInjection) {
		t.Errorf("it covers %v", covers)
	}
}

func TestABadModerationReplyIsNotClean(t *testing.T) {
	provider, server := moderations(t, nil)
	for _, reply := range []string{"Well", "{}", `{"results":[{"flagged":false}]}`, `{"results":[{"category_scores":{"sexual":0,"hate":1.7}}]}`} {
		server.Always(fake.Body(reply))
		if got, err := provider.Score(t.Context(), "a"); !errors.Is(err, ground.JudgeReplyMalformed) {
			t.Errorf("%s gives %v, %v", reply, got, err)
		}
	}
}
