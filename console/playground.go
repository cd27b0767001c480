package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
	"plumbline/pipeline"
)

type answerView[Result any] struct {
	Text   string `json:"text"`
	Result Result `json:"result"`
}

// rehearsal reads a playground request, and returns its body without the agent's name.
func (s *server) rehearsal(r *http.Request) (agent config.Settings, body []byte, err error) {
	if body, err = readBody(r); err != nil {
		return agent, nil, err
	}
	name, err := requiredText(body, "agent")
	if err != nil {
		return agent, nil, err
	}
	if agent, err = s.settings(name); err != nil {
		return agent, nil, err
	}
	body, err = sjson.DeleteBytes(body, "agent")
	return agent, body, err
}

func requiredText(body []byte, key string) (string, error) {
	text := gjson.GetBytes(body, key).Str
	if strings.TrimSpace(text) == "" {
		return "", openai.Invalid("invalid_value", key, "%s must be a string that is not empty", key)
	}
	return text, nil
}

func (s *server) compare(r *http.Request) (map[config.Mode]answerView[ground.Result], error) {
	agent, body, err := s.rehearsal(r)
	if err != nil {
		return nil, err
	}
	annotated, enforced, err := s.pipeline.Compare(r.Context(), agent, body)
	return map[config.Mode]answerView[ground.Result]{
		config.Annotate: {annotated.Text, annotated.Result},
		config.Enforce:  {enforced.Text, enforced.Result},
	}, err
}

func (s *server) ask(w http.ResponseWriter, r *http.Request) error {
	agent, body, err := s.rehearsal(r)
	if err != nil {
		return err
	}
	request, err := streamedQuestion(body)
	if err != nil {
		return err
	}
	reply, err := s.pipeline.Answer(r.Context(), pipeline.Call{
		Agent: &agent, Rehearsal: true,
		Request: upstream.Request{Method: http.MethodPost, Path: "/chat/completions", Parsed: request},
	})
	if err != nil {
		return err
	}
	if reply.Relayed != nil {
		reply.Relayed.Close()
	}
	if reply.Events == nil && len(reply.Answers) == 0 {
		// The upstream's own words stay out: a 401 often quotes the key.
		return fault(http.StatusBadGateway, "upstream_error", "upstream %q answered %d; check its key and the agent's model", agent.Upstream, reply.Status)
	}
	w.Header().Set("Content-Type", openai.EventStream)
	w.Header().Set("X-Accel-Buffering", "no")
	out := &playback{w: w}
	if err := out.play(reply); err != nil {
		_ = out.send("error", json.RawMessage(s.describe(err).body())) // The client may have left.
	}
	return nil
}

func streamedQuestion(body []byte) (*openai.Request, error) {
	question, err := requiredText(body, "question")
	if err != nil {
		return nil, err
	}
	chat, err := sjson.Set(`{"stream":true,"messages":[{"role":"user"}]}`, "messages.0.content", question)
	if err != nil {
		return nil, err
	}
	return openai.ParseChat([]byte(chat))
}

// playback turns a chat reply into the playground's events.
type playback struct {
	w      http.ResponseWriter
	text   strings.Builder
	result json.RawMessage
}

func (p *playback) play(reply *pipeline.Reply) error {
	if reply.Events == nil {
		whole := reply.Answers[0]
		if err := p.say(whole.Text); err != nil {
			return err
		}
		return p.send("result", answerView[ground.Result]{whole.Text, whole.Result})
	}
	if err := reply.Events(p.read); err != nil {
		return err
	}
	if p.result == nil {
		return openai.ErrIncomplete
	}
	return p.send("result", answerView[json.RawMessage]{p.text.String(), p.result})
}

func (p *playback) read(events []byte) error {
	for chunk, err := range openai.Events(bytes.NewReader(events)) {
		if err != nil {
			return err
		}
		if result := gjson.Get(chunk, openai.OurKey); result.IsObject() {
			p.result = json.RawMessage(result.Raw)
		}
		if err := p.say(gjson.Get(chunk, "choices.0.delta.content").Str); err != nil {
			return err
		}
	}
	return nil
}

func (p *playback) say(text string) error {
	if text == "" {
		return nil
	}
	p.text.WriteString(text)
	return p.send("delta", map[string]string{"text": text})
}

func (p *playback) send(event string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(p.w, "event: %s\ndata: %s\n\n", event, data); err != nil {
		return err
	}
	return http.NewResponseController(p.w).Flush()
}
