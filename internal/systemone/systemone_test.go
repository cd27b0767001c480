package systemone

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/fake"
	"plumbline/internal/outside"
)

var (
	state     = decide.State{{Name: "text", Text: "a"}}
	questions = []decide.Question{
		{ID: "n", Instructions: "N?", Yes: "Y"},
		{ID: "c.1", Kind: decide.Choice, Instructions: "C?", Options: []decide.Option{{Label: "z", Description: "Z"}, {Label: "a"}}},
		{ID: "s", Kind: decide.Score, Instructions: "S?", Options: []decide.Option{{Description: "low"}, {Description: "high"}}},
	}
)

func start(t *testing.T) (*Client, *fake.SystemOne) {
	server := fake.NewSystemOne(func(fake.Asked) fake.Decision { return fake.Decision{0.75, 0.25} })
	server.RequireKey("k")
	client := New("j", config.Judge{BaseURL: strings.TrimSuffix(server.URL(), "/v1"), APIKey: "k"}, nil)
	t.Cleanup(server.Close)
	t.Cleanup(client.Close)
	return client, server
}

func TestEveryKindOfQuestionGoesInOneOrderedRequest(t *testing.T) {
	client, server := start(t)
	got, err := client.Decide(t.Context(), state, questions)
	answer := decide.Answer{Probabilities: []float64{0.75, 0.25}}
	if err != nil || !reflect.DeepEqual(got, []decide.Answer{answer, answer, answer}) {
		t.Fatalf("got %v, %v", got, err)
	}
	want := `{"model":"jev-latest","state":{"text":"a"},"questions":{` +
		`"n":{"type":"noul","instructions":"N?","criteria":{"true":"Y","false":"No."}},` +
		`"c.1":{"type":"choice","instructions":"C?","criteria":{"z":"Z","a":"a"}},` +
		`"s":{"type":"score","instructions":"S?","criteria":["low","high"]}}}`
	if body := string(server.Requests()[0].Body); body != want {
		t.Errorf("sent %s", body)
	}
}

func TestABadReplyIsNoAnswer(t *testing.T) {
	client, server := start(t)
	for _, reply := range []string{
		`Well, yes and no`, `{}`, `{"answers":{"n":{"noul":1.7}}}`, `{"answers":{"n":{"noul":null}}}`, `{"answers":{"n":{"noul":"1"}}}`,
		`{"answers":{"n":{"noul":1}`, `{"answers":{"c.1":{"choice":"z","confidence":1}}}`,
		`{"answers":{"c.1":{"probabilities":{"z":0.9,"a":0.9}}}}`, `{"answers":{"c.1":{"probabilities":{"z":1.7,"a":-0.7}}}}`,
	} {
		server.Always(fake.Body(reply))
		for i := range questions {
			if _, err := client.Decide(t.Context(), state, questions[i:i+1]); !errors.Is(err, ground.JudgeReplyMalformed) {
				t.Errorf("%s gives %v", reply, err)
			}
		}
	}
}

func TestARefusedRequestIsNotRepeated(t *testing.T) {
	client, server := start(t)
	for status, asked := range map[int][]decide.Question{422: nil, 400: questions} {
		server.Script(nil)
		_, err := client.Decide(t.Context(), state.With("long", strings.Repeat("word ", 30_000)), asked)
		if refusal, ok := errors.AsType[*outside.Refusal](err); !ok || refusal.Status != status || server.Count() != 1 {
			t.Errorf("got %v after %d requests, want status %d", err, server.Count(), status)
		}
	}
}
