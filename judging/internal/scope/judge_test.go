package scope

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"plumbline/ground"
	"plumbline/internal/embedded/embeddedtest"
)

const (
	gym    = "Answers members' questions about the gym: membership prices, cancelling, classes, personal trainers, lockers, the pool and opening hours."
	folder = "Answers questions about the documents in its folder."
	price  = "How much is a monthly membership?"
	alien  = "Who won the presidential election in 1960?"
)

func expect(t *testing.T, judge *Judge, query Query, want ground.Scope) {
	t.Helper()
	scores, err := judge.Judge(t.Context(), query)
	got := ground.InScope
	if scores.SmallTalk >= 0.5 {
		got = ground.SmallTalk
	} else if scores.InScope < 0.2 {
		got = ground.OutOfScope
	}
	if err != nil || got != want {
		t.Errorf("%.80q after %q, to %q: %s %+v (%v), want %s", query.Message, query.Previous, query.Description+query.Instructions, got, scores, err, want)
	}
}

func TestMessages(t *testing.T) {
	judge := New(embeddedtest.Models(t))
	for _, c := range []struct {
		previous, message string
		want              ground.Scope
	}{
		{"", price, ground.InScope},
		{"", " ", ground.InScope},
		{"", alien, ground.OutOfScope},
		{"", "Hello there!", ground.SmallTalk},
		{"", "Hi, how are you? Is there a sauna?", ground.InScope},
		{"", "hey good morning when is yoga", ground.InScope},
		{"", "Hello! " + alien, ground.OutOfScope},
		{"", strings.Repeat("Thank you so much, you are very kind. ", 40) + price, ground.InScope},
		{price, "and for students?", ground.InScope},
		{price, "shorter, please", ground.InScope},
		{price, "why?", ground.InScope},
		{price, "I don't understand", ground.InScope},
		{price, "Thanks. Tell me more", ground.InScope},
		{price, "ok thanks", ground.SmallTalk},
		{price, "thanks!", ground.SmallTalk},
		{price, "Thanks again, bye", ground.SmallTalk},
		{price, alien, ground.OutOfScope},
		{price, "And what's the weather forecast?", ground.OutOfScope},
		{alien, "and the election in 1964?", ground.OutOfScope},
	} {
		expect(t, judge, Query{Name: "Front desk", Description: gym, Previous: c.previous, Message: c.message}, c.want)
	}
	expect(t, judge, Query{Description: gym, Previous: "and for students?", Reply: "A student membership is $20 a month.", Message: "and seniors?"}, ground.InScope)
}

func TestOnlyASubjectPutsAMessageOutOfScope(t *testing.T) {
	judge := New(embeddedtest.Models(t))
	for want, agents := range map[ground.Scope][]Query{
		ground.InScope: {
			{Name: "Gym"},
			{Description: folder},
			{Description: "A general-purpose assistant for Acme."},
			{Description: "Beantwortet Fragen zu der Mitgliedschaft und den Kursen im Studio."},
			{Instructions: "Be brief and cheerful. Use British spelling. Never answer questions about medicine."},
			{Instructions: "If you get questions about refunds, give the hotline's number."},
		},
		ground.OutOfScope: {
			{Description: "Answers questions about our terms of service."},
			{Description: folder, Topics: []string{"Membership prices", "Yoga classes", "Lockers"}},
			{Instructions: "Be brief. Only answer questions about gym memberships and fitness classes."},
		},
	} {
		for _, query := range agents {
			query.Message = alien
			expect(t, judge, query, want)
		}
	}
}

type countingEmbedder struct {
	Embedder
	texts atomic.Int64
}

func (e *countingEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	e.texts.Add(int64(len(texts)))
	return e.Embedder.Embed(ctx, texts)
}

func TestThousandsOfTopicsAreCappedCachedAndStillFound(t *testing.T) {
	models := &countingEmbedder{Embedder: embeddedtest.Models(t)}
	judge, query := New(models), Query{Description: folder, Message: "Who won the presidential election?"}
	for i := range 3000 {
		query.Topics = append(query.Topics, fmt.Sprint("Valve V", i))
	}
	expect(t, judge, query, ground.OutOfScope)
	if got, most := int(models.texts.Swap(0)), maxTopics+len(commonSubjects)+1; got > most {
		t.Errorf("embedded %d texts, want at most %d", got, most)
	}
	query.Topics[1] = "Presidential elections"
	expect(t, judge, query, ground.InScope)
	if got := models.texts.Load(); got != 2 {
		t.Errorf("embedded %d texts, want only the message and the new topic", got)
	}
}

func TestFailuresAreErrors(t *testing.T) {
	judge := New(embeddedtest.Models(t))
	if _, err := judge.Judge(t.Context(), Query{Description: gym, Message: "Was kostet die Mitgliedschaft für einen Monat?"}); !errors.Is(err, ground.UnsupportedLanguage) {
		t.Errorf("German: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := judge.Judge(ctx, Query{Description: gym, Message: price}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
