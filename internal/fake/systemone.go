package fake

import (
	"bytes"
	"io"
	"math"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// The limits of Jev 1.13.
const (
	mostOptions     = 255
	mostLevels      = 10
	mostStateTokens = 32_000
	mostTokens      = 64_000
)

// SystemOne is a service that speaks POST /v1/systemone, and validates as
// strictly as the strictest real one. It knows every model whose name is not "unknown".
type SystemOne struct {
	*Service
	decide func(Asked) Decision
	window atomic.Int64
}

// NewSystemOne starts a service that puts each question to decide. The caller must close it.
func NewSystemOne(decide func(Asked) Decision) *SystemOne {
	s := &SystemOne{decide: decide}
	s.Service = newService("/v1/systemone", s.answer)
	return s
}

// Truncate has the service read only the first characters of a state's text, and say nothing of it.
func (s *SystemOne) Truncate(characters int) { s.window.Store(int64(characters)) }

func (s *SystemOne) answer(r *Reply) {
	body := decoded(r.Request)
	request := gjson.Parse(body)
	if status, detail := s.validate(body); status != 0 {
		r.sendJSON(status, object{"detail": detail})
		return
	}
	state, answers := readState(request.Get("state"), int(s.window.Load())), object{}
	for id, question := range request.Get("questions").ForEach {
		asked := Asked{state, id.Str, question.Get("instructions").String(), optionsOf(question)}
		if decision := s.decide(asked); decision != nil {
			answers[id.Str] = encodeDecision(question, asked.Options, decision)
		}
	}
	r.sendJSON(http.StatusOK, object{
		"model": "jev-1.13.0", "answers": answers, "usage": object{"input_tokens": tokensIn(body), "output_tokens": 0},
	})
}

// decoded undoes the compression that the official client applies. What cannot be read is empty.
func decoded(request *Request) string {
	if request.Header.Get("Content-Encoding") != "zstd" {
		return string(request.Body)
	}
	reader, err := zstd.NewReader(bytes.NewReader(request.Body))
	if err != nil {
		return ""
	}
	defer reader.Close()
	body, _ := io.ReadAll(reader)
	return string(body)
}

func invalid(kind string, loc ...string) (int, any) {
	return http.StatusUnprocessableEntity, []object{{"type": kind, "loc": append([]string{"body"}, loc...)}}
}

func misused(message string) (int, any) {
	return http.StatusBadRequest, object{"error_type": "api_usage_error", "message": message}
}

// validate returns a status of 0 for a good request.
func (s *SystemOne) validate(body string) (status int, detail any) {
	request := gjson.Parse(body)
	model, state, questions := request.Get("model"), request.Get("state"), request.Get("questions")
	switch {
	case !gjson.Valid(body):
		return invalid("json_invalid")
	case model.Str == "":
		return invalid("missing", "model")
	case model.Str == "unknown":
		return misused("Unknown model.")
	case state.Type != gjson.String && state.Type != gjson.JSON:
		return invalid("missing", "state")
	case !questions.IsObject() || len(questions.Map()) == 0:
		return invalid("too_short", "questions")
	}
	longest := 0
	for id, question := range questions.ForEach {
		if status, detail := validateQuestion(id.Str, question); status != 0 {
			return status, detail
		}
		longest = max(longest, tokensIn(question.Raw))
	}
	if s.window.Load() == 0 && (tokensIn(state.Raw)+longest > mostStateTokens || tokensIn(body) > mostTokens) {
		return http.StatusBadRequest, object{"error_type": "max_tokens_exceeded"}
	}
	return 0, nil
}

func validateQuestion(id string, question gjson.Result) (status int, detail any) {
	kind, criteria, options := question.Get("type").Str, question.Get("criteria"), len(optionsOf(question))
	switch {
	case kind != "noul" && kind != "choice" && kind != "score":
		return misused("Unknown question type.")
	case question.Get("instructions").String() == "":
		return invalid("missing", "questions", id, "instructions")
	case kind == "score" && options > mostLevels:
		return http.StatusBadRequest, "Too many levels."
	case options < 2 || options > mostOptions || criteria.Exists() && criteria.IsArray() != (kind == "score"):
		return invalid("value_error", "questions", id, "criteria")
	}
	for key, description := range criteria.ForEach {
		if description.Type != gjson.String && description.Type != gjson.Null || kind == "noul" && key.Str != "true" && key.Str != "false" {
			return invalid("value_error", "questions", id, "criteria", key.String())
		}
	}
	return 0, nil
}

func optionsOf(question gjson.Result) []string {
	if question.Get("type").Str == "noul" {
		return []string{"yes", "no"}
	}
	var options []string
	for key := range question.Get("criteria").ForEach {
		if key.Type != gjson.String {
			key = gjson.Parse(strconv.Itoa(len(options)))
		}
		options = append(options, key.String())
	}
	return options
}

// readState keeps the first window characters, or all if window is 0.
func readState(state gjson.Result, window int) map[string]string {
	if window == 0 {
		window = math.MaxInt
	}
	fields := map[string]string{}
	read := func(name, value gjson.Result) bool {
		text := []rune(value.String())
		text = text[:min(len(text), window)]
		fields[name.Str], window = string(text), window-len(text)
		return true
	}
	if state.IsObject() {
		state.ForEach(read)
	} else {
		read(gjson.Result{}, state)
	}
	return fields
}

// encodeDecision works out confidence as TypeSafe does.
func encodeDecision(question gjson.Result, options []string, decision Decision) object {
	kind := question.Get("type").Str
	if kind == "noul" {
		return object{"type": kind, "noul": decision[0]}
	}
	n, mode, probabilities := float64(len(options)), decision.likeliest(), object{}
	for i, p := range decision {
		probabilities[options[i]] = p
	}
	if kind == "choice" {
		return object{"type": kind, "choice": options[mode], "probabilities": probabilities, "confidence": (decision[mode] - 1/n) / (1 - 1/n)}
	}
	var score, spread, evenSpread float64
	legend, levels := object{}, question.Get("criteria").Array()
	for i, p := range decision {
		score += float64(i) * p
		spread += p * math.Abs(float64(i-mode))
		evenSpread += math.Abs(float64(i)-(n-1)/2) / n
		legend[options[i]] = levels[i].Value()
	}
	return object{"type": kind, "score": score, "legend": legend, "probabilities": probabilities, "confidence": max(0, 1-spread/evenSpread)}
}
