package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
)

// maxGroundingBytes bounds the text that one Grounding embeds.
const maxGroundingBytes = 1 << 20

// groundingRequest is the body of /v1/grounding, and the arguments of each MCP tool.
type groundingRequest struct {
	Question string          `json:"question"`
	Response string          `json:"response"`
	Context  json.RawMessage `json:"context"`
	Method   string          `json:"method"`
}

var errNoContext = openai.Invalid("invalid_value", "context", "context is missing or empty: give the source text, as a string or a list")

// Grounding scores a response with the built-in embedding model, so no text
// leaves the process. The body is that of /v1/grounding. A method other than
// "" replaces the body's: "sgi", "dgi", or "check" to choose by the context.
func (p *Pipeline) Grounding(ctx context.Context, method string, body []byte) (judging.Grounding, error) {
	request, items, err := parseGrounding(body)
	if err != nil {
		return judging.Grounding{}, err
	}
	source, err := joinContext(items)
	if err != nil {
		return judging.Grounding{}, err
	}
	switch method = cmp.Or(method, request.Method, "check"); {
	case method == "dgi":
		source = ""
	case method == "sgi" && source == "":
		return judging.Grounding{}, errNoContext
	case method != "sgi" && method != "check":
		return judging.Grounding{}, openai.Invalid("invalid_value", "method", "method must be check, sgi or dgi, not %q", openai.Excerpt(method))
	}
	if len(request.Question)+len(request.Response)+len(source) > maxGroundingBytes {
		return judging.Grounding{}, openai.Invalid("limit_exceeded", "", "question, response and context are over the limit of %d MiB in all", maxGroundingBytes>>20)
	}
	return judging.MeasureGrounding(p.inLine(ctx, "", "grounding"), p.bench.builtIn, request.Question, request.Response, source)
}

// GroundingClaims is Check for a body like Grounding's. Markers are optional.
func (p *Pipeline) GroundingClaims(ctx context.Context, agent *config.Settings, body []byte) (ground.Result, error) {
	request, items, err := parseGrounding(body)
	if err != nil {
		return ground.Result{}, err
	}
	if source, err := joinContext(items); err != nil || source == "" {
		return ground.Result{}, cmp.Or[error](err, errNoContext)
	}
	check, err := json.Marshal(checkRequest{Question: request.Question, Answer: &request.Response, Sources: items, RequireCitations: new(false)})
	if err != nil {
		return ground.Result{}, err
	}
	return p.Check(ctx, agent, check)
}

// parseGrounding returns the context as a list of sources, which is empty if it is a blank string.
func parseGrounding(body []byte) (request groundingRequest, items []json.RawMessage, err error) {
	if err := openai.Validate(body); err != nil {
		return request, nil, err
	}
	if err := decode(body, &request, ""); err != nil {
		return request, nil, err
	}
	switch given := gjson.ParseBytes(request.Context); {
	case strings.TrimSpace(request.Question) == "":
		err = openai.Invalid("invalid_value", "question", "question is missing or empty")
	case strings.TrimSpace(request.Response) == "":
		err = openai.Invalid("invalid_value", "response", "response is missing or empty")
	case given.IsArray():
		err = json.Unmarshal(request.Context, &items)
	case given.Type != gjson.String && given.Type != gjson.Null:
		err = openai.Invalid("invalid_value", "context", "context must be a string or a list")
	case strings.TrimSpace(given.Str) != "":
		items = []json.RawMessage{request.Context}
	}
	return request, items, err
}

func joinContext(items []json.RawMessage) (string, error) {
	sources, err := parseSources(items, "context", ground.Sealed)
	texts := make([]string, len(sources))
	for i, source := range sources {
		texts[i] = source.Text
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n")), err
}
