package fake

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
)

// Asked is one question as a fake judge received it.
type Asked struct {
	// State holds the fields of the state; one that is no object is under "".
	State            map[string]string
	ID, Instructions string
	// Options are "yes" and "no", the labels of a choice, or a score's levels from "0".
	Options []string
}

// Decision gives a probability to each of a question's options. It is sent as
// it is, right or wrong; nil leaves the question unanswered.
type Decision []float64

// Yes answers a yes-or-no question with the probability of yes.
func Yes(p float64) Decision { return Decision{p, 1 - p} }

// Pick gives p to one option, and shares the rest evenly.
func (a Asked) Pick(option string, p float64) Decision {
	decision := slices.Repeat(Decision{(1 - p) / float64(len(a.Options)-1)}, len(a.Options))
	decision[slices.Index(a.Options, option)] = p
	return decision
}

func (d Decision) likeliest() int { return slices.Index(d, slices.Max(d)) }

// Service is what the fake judges share. It is safe for concurrent use, and
// calls its scripted functions from many goroutines at once.
type Service struct {
	chat  *Chat
	serve Step

	mu  sync.Mutex
	key string
}

func newService(route string, answer Step) *Service {
	s := &Service{chat: NewChat()}
	s.serve = func(r *Reply) {
		s.mu.Lock()
		key := s.key
		s.mu.Unlock()
		switch {
		case r.Request.Method != http.MethodPost || r.Request.Path != route:
			r.refuse(http.StatusNotFound, "no such route")
		case key != "" && r.Request.Header.Get("Authorization") != "Bearer "+key:
			r.refuse(http.StatusUnauthorized, "incorrect API key: "+r.Request.Header.Get("Authorization"))
		default:
			answer(r)
		}
	}
	s.Script(nil)
	return s
}

// URL is the base URL, which ends in /v1.
func (s *Service) URL() string { return s.chat.URL() }

// Close drops running replies and stops listening.
func (s *Service) Close() { s.chat.Close() }

// Count is the number of requests since the last Script.
func (s *Service) Count() int { return s.chat.Count() }

// Requests returns those since the last Script, oldest first.
func (s *Service) Requests() []*Request { return s.chat.Requests() }

// Upstream is the server underneath, for Latest and CountOnly.
func (s *Service) Upstream() *Chat { return s.chat }

// RequireKey answers 401 to any other bearer token.
func (s *Service) RequireKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = key
}

// Script forgets earlier requests, and plays before(n) ahead of the nth from
// now, counted from 1. Unless that sets a status or sends something, the usual
// answer follows. Both before and its result may be nil.
func (s *Service) Script(before func(n int) Step) {
	var count atomic.Int64
	s.chat.Play(func(r *Reply) {
		if before != nil {
			if step := before(int(count.Add(1))); step != nil {
				step(r)
			}
		}
		if !r.begun && r.status == http.StatusOK && r.ctx.Err() == nil {
			s.serve(r)
		}
	})
}

// Always is Script with the same steps for every request.
func (s *Service) Always(steps ...Step) { s.Script(func(int) Step { return Steps(steps...) }) }

type object = map[string]any

func (r *Reply) sendJSON(status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	Steps(Status(status), Body(string(body)))(r)
}

func (r *Reply) refuse(status int, message string) {
	r.sendJSON(status, object{"error": object{"message": message, "type": "invalid_request_error"}})
}

// tokensIn is the fakes' tokenizer: four bytes a token.
func tokensIn(text string) int { return (len(text) + 3) / 4 }
