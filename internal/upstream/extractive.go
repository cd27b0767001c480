package upstream

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
)

const (
	extractiveLeadIn   = "No chat model is set, so here is what the sources say, quoted:"
	extractiveConflict = "The sources conflict with each other or with the question.\n\n" + extractiveLeadIn
	extractiveSilence  = "The sources do not cover this."

	// The stand-in reads the first few sentences of the first few passages, to stay quick.
	passagesRead  = 4
	sentencesRead = 12
	mostQuotes    = 3
	// Reranker logits: a quote must reach quoteFloor, and come within quoteMargin of the best.
	quoteFloor     = -8.5
	quoteMargin    = 2.0
	surelyRelevant = 0.9
)

// Reranker scores how well a text answers a query, as a logit.
type Reranker interface {
	Rerank(ctx context.Context, query, passage string) (float64, error)
}

// Extractive stands in for a chat model: it answers by quoting the sentences
// of the sources that best match the question.
type Extractive struct{ Reranker Reranker }

// Do answers a request that generates text. It serves no other route.
func (e Extractive) Do(ctx context.Context, request Request) (*Response, error) {
	if request.Parsed == nil {
		return nil, openai.Invalid("no_upstream", "",
			"the built-in extractive upstream only answers questions; name a server with --upstream or OPENAI_BASE_URL")
	}
	if err := request.Parsed.Checkable(); err != nil {
		return nil, err
	}
	text, err := e.answer(ctx, request.Question, request.Sources)
	if err != nil {
		return nil, err
	}
	return Fixed(request.Parsed, config.ExtractiveUpstream, text), nil
}

// Fixed returns the response of a model that answers a request with the given text.
func Fixed(request *openai.Request, model, text string) *Response {
	reply, contentType := request.Compose(model, text)
	return &Response{
		Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}},
		Body: io.NopCloser(bytes.NewReader(reply)), Length: len(reply),
	}
}

type quote struct {
	text  string
	from  ground.Passage
	score float64
}

func (e Extractive) answer(ctx context.Context, question string, sources []ground.Passage) (string, error) {
	var quotes []quote
	for i, source := range sources {
		if i >= passagesRead && source.Role != ground.Conflicting {
			continue
		}
		for _, sentence := range quotable(source.Text, question) {
			score, err := e.Reranker.Rerank(ctx, question, strings.Trim(source.Title+". "+source.Heading+". ", ". ")+": "+sentence)
			if err != nil {
				return "", err
			}
			quotes = append(quotes, quote{sentence, source, score})
		}
	}
	if len(quotes) == 0 {
		return extractiveSilence, nil
	}
	best := slices.MaxFunc(quotes, func(a, b quote) int { return cmp.Compare(a.score, b.score) })
	if best.score < quoteFloor {
		return extractiveSilence, nil
	}
	// Quoting one passage only keeps the terms of different documents from being mixed.
	chosen := slices.DeleteFunc(slices.Clone(quotes), func(q quote) bool { return q.from.N != best.from.N || q.score < best.score-quoteMargin })
	chosen = keepBest(chosen, mostQuotes, quote.rank)
	// A rule and its definition often stand apart, so one more passage of that document may speak.
	for _, q := range bestOfEach(quotes, func(q quote) bool { return q.from.Document == best.from.Document && q.from.N != best.from.N }) {
		if q.from.Relevance != nil && *q.from.Relevance >= surelyRelevant {
			chosen = append(chosen, q)
			break
		}
	}
	leadIn := extractiveLeadIn
	if sides := bestOfEach(quotes, func(q quote) bool { return q.from.Role == ground.Conflicting }); len(sides) > 0 {
		chosen, leadIn = sides, extractiveConflict
	}
	answer := leadIn + "\n"
	for _, q := range chosen {
		answer += fmt.Sprintf("\n- %s [%d]", q.text, q.from.N)
	}
	return answer, nil
}

func (q quote) rank() float64 { return q.score }

// bestOfEach returns the best wanted quote of each passage.
func bestOfEach(quotes []quote, wanted func(quote) bool) (sides []quote) {
	for _, q := range quotes {
		switch last := len(sides) - 1; {
		case !wanted(q):
		case last < 0 || sides[last].from.N != q.from.N:
			sides = append(sides, q)
		case q.score > sides[last].score:
			sides[last] = q
		}
	}
	return sides
}

var (
	bullet = regexp.MustCompile(`^(?:[-*•]|\d+[.)]|\([a-z]+\))\s+`)
	// label matches what states nothing: a run-in title, a lead-in or a question.
	label = regexp.MustCompile(`^(?:[\d.]+ )?(?:(?:\p{Lu}[\pL'’-]*|\pL{1,3})[ ,;]*)*\.?$|[:?]$`)
	// A source's own footnote marks and comments would read as our citations and words.
	notProse = regexp.MustCompile(`(?s)<!--.*?-->|\s?\[\^?\d+(?:[,–-]\s?\d+)*\]`)
)

// quotable returns the sentences of a passage that share most words with the question.
func quotable(text, question string) []string {
	var found []string
	for split := sentences.FromString(notProse.ReplaceAllString(text, "")); split.Next(); {
		sentence := bullet.ReplaceAllString(strings.TrimSpace(split.Value()), "")
		if !label.MatchString(sentence) {
			found = append(found, sentence)
		}
	}
	words := strings.Fields(strings.ToLower(strings.Trim(question, "?.! ")))
	return keepBest(found, sentencesRead, func(sentence string) (shared float64) {
		sentence = strings.ToLower(sentence)
		for _, word := range words[:min(len(words), 64)] {
			if strings.Contains(sentence, word) {
				shared += float64(len(word))
			}
		}
		return shared
	})
}

// keepBest returns the most items that score highest, in their own order.
func keepBest[T any](items []T, most int, score func(T) float64) []T {
	order, scores := make([]int, len(items)), make([]float64, len(items))
	for i, item := range items {
		order[i], scores[i] = i, score(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var kept []T
	for _, i := range slices.Sorted(slices.Values(order[:min(len(order), most)])) {
		kept = append(kept, items[i])
	}
	return kept
}
