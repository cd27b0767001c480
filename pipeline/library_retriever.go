package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/outside"
	"plumbline/internal/upstream"
	"plumbline/retrieval"
)

const (
	maxRetrieverReply = 8 << 20
	retrieverFailed   = upstream.Fault("retriever_failed")
)

// retrievers calls the agents' own search engines. Nothing is cached, so what one withdraws is not cited again.
type retrievers struct {
	client *http.Client
	// breakers holds one for each URL.
	breakers sync.Map
}

// find returns what the agent's retriever has for a query. A failure is never an empty result.
func (r *retrievers) find(ctx context.Context, agent config.Settings, query retrieval.Query) ([]ground.Passage, error) {
	failed := func(fault upstream.Fault, what string, cause error) error {
		return &upstream.Error{Fault: fault, Message: fmt.Sprintf("the retriever of agent %q %s", agent.Name, what), Cause: cause}
	}
	report, err := r.breaker(agent.Retriever.URL).Allow()
	if err != nil {
		return nil, failed(upstream.BreakerOpen, "keeps failing, and is left alone for now", err)
	}
	timed, cancel := context.WithTimeout(ctx, agent.Retriever.Timeout)
	defer cancel()
	status, reply, err := r.post(timed, agent, query)
	switch {
	case ctx.Err() != nil:
		report(context.Canceled)
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		report(err)
		return nil, failed(upstream.TimedOut, "did not answer in time", err)
	case err != nil:
		report(err)
		return nil, failed(retrieverFailed, "cannot be reached, or broke off its reply", err)
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		report(errors.New(http.StatusText(status)))
	default:
		report(nil)
	}
	if status != http.StatusOK {
		return nil, failed(retrieverFailed, fmt.Sprintf("answered with status %d", status), nil)
	}
	passages, err := retrieved(reply, agent.DefaultProvenance)
	if err != nil {
		// Without its cause, which would pass for a fault in the client's request.
		return nil, failed(retrieverFailed, "sent a reply that cannot be used: "+err.Error(), nil)
	}
	return passages[:min(len(passages), query.Limit)], nil
}

func (r *retrievers) breaker(address string) *outside.Breaker {
	breaker, known := r.breakers.Load(address)
	if !known {
		breaker, _ = r.breakers.LoadOrStore(address, outside.NewBreaker("retriever"))
	}
	return breaker.(*outside.Breaker)
}

func (r *retrievers) post(ctx context.Context, agent config.Settings, query retrieval.Query) (status int, reply []byte, err error) {
	body, err := json.Marshal(map[string]any{"query": query.Text, "context": query.Context, "limit": query.Limit, "agent": agent.Name})
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, agent.Retriever.URL, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := string(agent.Retriever.APIKey); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := r.client.Do(request)
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the URL may hold a key
	}
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxRetrieverReply+1))
	return response.StatusCode, reply, err
}

// retrieved reads a list of sources, bare or under "sources", and leaves them unnumbered.
func retrieved(reply []byte, provenance ground.Provenance) ([]ground.Passage, error) {
	if len(reply) > maxRetrieverReply {
		return nil, fmt.Errorf("it is over %d MiB", maxRetrieverReply>>20)
	}
	reply = bytes.TrimPrefix(reply, []byte("\uFEFF"))
	list := gjson.ParseBytes(reply)
	if list.IsObject() {
		list = list.Get("sources")
	}
	var items []json.RawMessage
	if !json.Valid(reply) || !list.IsArray() || json.Unmarshal([]byte(list.Raw), &items) != nil {
		return nil, errors.New(`it is not JSON of the form {"sources": [...]}`)
	}
	passages, err := parseSources(items, "sources", provenance)
	for i := range passages {
		passages[i].N = 0
	}
	return passages, err
}

// alternate merges two rankings whose scores cannot be compared, taking from each in turn.
func alternate(first, second []ground.Passage, limit int) (merged []ground.Passage) {
	for i := range max(len(first), len(second)) {
		for _, list := range [][]ground.Passage{first, second} {
			if i < len(list) && len(merged) < limit {
				merged = append(merged, list[i])
			}
		}
	}
	return merged
}
