package outside

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/sjson"
)

type doer func(*http.Request) (*http.Response, error)

func (d doer) Do(request *http.Request) (*http.Response, error) { return d(request) }

// PostOpenAI is Post for the request that call makes with go-openai. The model
// and the extra fields are set afterwards, because that library drops zeros and
// judges a model by its name, which says nothing on another vendor's server.
func PostOpenAI[T any](
	ctx context.Context, c *Connection, call func(*openai.Client) error, extra map[string]any, parse func([]byte) (T, error),
) (result T, err error) {
	posted := false
	settings := openai.DefaultConfig("")
	settings.BaseURL = ""
	settings.HTTPClient = doer(func(request *http.Request) (*http.Response, error) {
		body, unfit := c.complete(request.Body, extra)
		if unfit != nil {
			return nil, unfit
		}
		posted = true
		result, err = Post(ctx, c, body, parse)
		// Only parse reads the reply: the library would take a missing number for 0.
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader([]byte("{}")))}, nil
	})
	if unsent := call(openai.NewClientWithConfig(settings)); !posted {
		return result, unsent
	}
	return result, err
}

func (c *Connection) complete(request io.Reader, extra map[string]any) ([]byte, error) {
	body, err := io.ReadAll(request)
	if err == nil && c.service.Model != "" {
		body, err = sjson.SetBytes(body, "model", c.service.Model)
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		if err == nil {
			body, err = sjson.SetBytes(body, name, extra[name])
		}
	}
	return body, err
}
