package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/outside"
	"plumbline/internal/upstream"
)

const (
	// embeddingBatch keeps a reply of 4,096 dimensions well under the limit on replies.
	embeddingBatch       = 16
	embeddingConcurrency = 16
	embeddingsFailed     = upstream.Fault("embeddings_failed")
)

// embeddingService embeds through an OpenAI-compatible service.
type embeddingService struct {
	config.Embeddings
	connection *outside.Connection
}

func newEmbeddingService(settings config.Embeddings) *embeddingService {
	return &embeddingService{settings, outside.Connect(outside.Service{
		Judge: "embeddings", Model: settings.Model, BaseURL: settings.BaseURL, Route: "embeddings",
		APIKey: string(settings.APIKey), Concurrency: embeddingConcurrency,
	})}
}

// revision names the vectors. It leaves the address out, so a service can move.
func (s *embeddingService) revision() string {
	return fmt.Sprintf("service:%s/%d", s.Model, s.MaxInput)
}

// Embed returns a unit vector for each text: the mean of its windows'.
func (s *embeddingService) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var inputs []string
	var owners []int
	for i, text := range texts {
		for _, window := range embeddingWindows(text, s.MaxInput) {
			inputs, owners = append(inputs, window), append(owners, i)
		}
	}
	var parts [][]float32
	for batch := range slices.Chunk(inputs, embeddingBatch) {
		vectors, err := s.post(ctx, batch)
		if err != nil {
			return nil, err
		}
		parts = append(parts, vectors...)
	}
	sums := make([][]float32, len(texts))
	for i, part := range parts {
		if len(part) != len(parts[0]) {
			return nil, embeddingFailure(errNoVectors)
		}
		for d, x := range sums[owners[i]] {
			part[d] += x
		}
		sums[owners[i]] = part
	}
	for _, sum := range sums {
		toUnitLength(sum)
	}
	return sums, nil
}

// unrecorded hides a request's account of its judges, where vectors have no place.
type unrecorded struct{ context.Context }

func (unrecorded) Value(any) any { return nil }

func (s *embeddingService) post(ctx context.Context, inputs []string) ([][]float32, error) {
	timed, cancel := context.WithTimeout(unrecorded{ctx}, s.Timeout)
	defer cancel()
	call := func(client *openai.Client) error {
		_, err := client.CreateEmbeddings(timed, openai.EmbeddingRequestStrings{Input: inputs, EncodingFormat: openai.EmbeddingEncodingFormatFloat})
		return err
	}
	vectors, err := outside.PostOpenAI(timed, s.connection, call, nil, func(reply []byte) ([][]float32, error) {
		return parseVectors(reply, len(inputs))
	})
	switch {
	case err == nil:
		return vectors, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, embeddingFailure(err)
}

var errNoVectors = fmt.Errorf("want one vector of numbers for each input: %w", ground.JudgeReplyMalformed)

// parseVectors returns unit vectors in the order of the inputs, which need not be the reply's.
func parseVectors(reply []byte, count int) ([][]float32, error) {
	items := gjson.GetBytes(reply, "data").Array()
	if len(items) != count || !gjson.ValidBytes(reply) {
		return nil, errNoVectors
	}
	vectors := make([][]float32, count)
	for at, item := range items {
		if index := item.Get("index"); index.Exists() {
			at = int(index.Int())
		}
		if at < 0 || at >= count || vectors[at] != nil {
			return nil, errNoVectors
		}
		for _, x := range item.Get("embedding").Array() {
			if x.Type != gjson.Number {
				return nil, errNoVectors
			}
			vectors[at] = append(vectors[at], float32(x.Num))
		}
		if !toUnitLength(vectors[at]) {
			return nil, errNoVectors
		}
	}
	return vectors, nil
}

// toUnitLength reports whether the vector has a direction.
func toUnitLength(vector []float32) bool {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 || math.IsInf(squares, 0) {
		return false
	}
	for i, x := range vector {
		vector[i] = float32(float64(x) / math.Sqrt(squares))
	}
	return true
}

// embeddingWindows cuts text into parts of about equal size and at most limit bytes, between words where it can.
func embeddingWindows(text string, limit int) (windows []string) {
	for len(text) > limit {
		end := len(text) / (len(text)/limit + 1)
		if space := strings.IndexFunc(text[end:limit], unicode.IsSpace); space >= 0 {
			end += space
		}
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
			end--
		}
		windows, text = append(windows, text[:end]), text[end:]
	}
	return append(windows, text)
}

func embeddingFailure(err error) error {
	fault, what := embeddingsFailed, "cannot be reached, or keeps failing"
	refusal, refused := errors.AsType[*outside.Refusal](err)
	switch {
	case refused:
		what = fmt.Sprintf("answered with status %d", refusal.Status)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, ground.Timeout):
		fault, what = upstream.TimedOut, "did not answer in time"
	case errors.Is(err, ground.JudgeReplyMalformed):
		what = "did not send one vector of numbers for each input"
	}
	return &upstream.Error{Fault: fault, Message: "the embeddings service " + what, Cause: err}
}
