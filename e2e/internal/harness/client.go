package harness

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/ground"
)

// Patience is how long a test waits for something that should come at once.
const Patience = 30 * time.Second

var client = &http.Client{
	Timeout:       Patience,
	Transport:     &http.Transport{DisableCompression: true, TLSClientConfig: &tls.Config{RootCAs: trusted}},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Reply is a reply that has been read to its end.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	// Events holds the data of each event of a stream, "[DONE]" included.
	Events []string
}

// Get sends a GET. Here and below, headers are names and values in turn.
func (s *Server) Get(t testing.TB, path string, headers ...string) *Reply {
	t.Helper()
	return s.Open(t, http.MethodGet, path, "", headers...).Rest()
}

// Post sends JSON and reads the whole reply, streamed or not.
func (s *Server) Post(t testing.TB, path, body string, headers ...string) *Reply {
	t.Helper()
	return s.Open(t, http.MethodPost, path, body, headers...).Rest()
}

// Open sends a request, and returns once the reply's headers have come.
func (s *Server) Open(t testing.TB, method, path, body string, headers ...string) *Stream {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := client.Do(request) //nolint:bodyclose // The stream closes it.
	if err != nil {
		t.Fatal(err)
	}
	return newStream(t, response)
}

// Get reads a path, in gjson's syntax, of an unstreamed body.
func (r *Reply) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Text is the first choice's answer, streamed or not.
func (r *Reply) Text() string { return r.ChoiceText(0) }

// ChoiceText is one choice's answer, streamed or not.
func (r *Reply) ChoiceText(index int) string {
	var text strings.Builder
	for _, choice := range r.Choice(index) {
		text.WriteString(choice.Get("delta.content").Str + choice.Get("message.content").Str)
	}
	return text.String()
}

// Choice returns each object that the reply has for one choice, in order.
func (r *Reply) Choice(index int) (objects []gjson.Result) {
	for _, document := range r.documents() {
		for _, choice := range gjson.Get(document, "choices").Array() {
			if choice.Get("index").Int() == int64(index) {
				objects = append(objects, choice)
			}
		}
	}
	return objects
}

// All returns the value at a path in the body, or in each event that has it.
func (r *Reply) All(path string) (values []gjson.Result) {
	for _, document := range r.documents() {
		if value := gjson.Get(document, path); value.Type != gjson.Null {
			values = append(values, value)
		}
	}
	return values
}

func (r *Reply) documents() []string {
	if r.Events != nil {
		return r.Events
	}
	return []string{r.Body}
}

// Result returns the result of a chat reply, and fails the test unless there is exactly one.
func (r *Reply) Result(t testing.TB) ground.Result {
	t.Helper()
	found := r.All("plumbline")
	if len(found) != 1 {
		t.Fatalf("%d results in a reply of status %d:\n%.3000s", len(found), r.Status, r.Body)
	}
	return ParseResult(t, found[0].Raw)
}

// ParseResult reads a result, such as the body that /v1/check returns.
func ParseResult(t testing.TB, raw string) (result ground.Result) {
	t.Helper()
	if err := json.Unmarshal([]byte(raw), &result); err != nil || result.ID == "" {
		t.Fatalf("not a result (%v): %.3000s", err, raw)
	}
	return result
}

// JSON encodes a value for a request's body.
func JSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

var resultID = regexp.MustCompile(`res_[a-z2-7]{26}`)

// WithoutIDs blanks the random letters of results' ids, which now and then spell a word.
func WithoutIDs(text string) string { return resultID.ReplaceAllString(text, "res_") }
