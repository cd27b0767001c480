package outside

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/internal/queue"
)

// Service is one route of an outside judge.
type Service struct {
	// Judge is the configured name; Model, the one to ask for.
	Judge, Model string
	// BaseURL gains "/v1" unless its path names a version. Route follows it.
	BaseURL, Route string
	APIKey         string
	// Concurrency bounds the requests in flight.
	Concurrency int
	// Replicas, if set, share the Concurrency and the cache.
	Replicas Replicas
	// AttemptTimeout bounds one try. Zero leaves that to the callers' deadlines.
	AttemptTimeout time.Duration
}

// Connection makes the calls to one service. It is safe for concurrent use.
type Connection struct {
	service Service
	url     string
	client  *http.Client
	breaker *Breaker
	slots   *queue.Queue

	// mu guards the cache, the flights, and what a flight's callers share.
	mu      sync.Mutex
	cache   *cache
	flights map[digest]*flight
}

// Connect sends nothing until asked.
func Connect(service Service) *Connection {
	service.Concurrency = max(service.Concurrency, 1)
	return &Connection{
		service: service, url: endpoint(service.BaseURL, service.Route),
		client: NewClient(), breaker: NewBreaker(service.Judge), slots: queue.New(service.Concurrency),
		cache: newCache(), flights: map[digest]*flight{},
	}
}

// Close drops idle connections. Calls in flight run on.
func (c *Connection) Close() { c.client.CloseIdleConnections() }

var version = regexp.MustCompile(`/v\d`)

func endpoint(base, route string) string {
	parsed, err := url.Parse(base)
	if err != nil {
		return base
	}
	if !version.MatchString(parsed.Path) {
		parsed = parsed.JoinPath("v1")
	}
	return parsed.JoinPath(route).String()
}

// Post sends a JSON body and returns what parse makes of the reply. Callers
// with the same body share one request, and a reply that parses is cached.
// Parse may run more than once, on any goroutine, and must not change the reply.
func Post[T any](ctx context.Context, c *Connection, body []byte, parse func(reply []byte) (T, error)) (T, error) {
	reply, err := c.fetch(ctx, c.digest(body), body, func(reply []byte) bool {
		_, err := parse(reply)
		return err == nil
	})
	if err != nil {
		var none T
		return none, err
	}
	return parse(reply)
}

type digest [sha256.Size]byte

func (c *Connection) digest(body []byte) digest {
	service := strings.Join([]string{c.service.Judge, c.service.Model, c.url, c.service.APIKey, ""}, "\x00")
	return sha256.Sum256(append([]byte(service), body...))
}

func (c *Connection) record(ctx context.Context, reply []byte, cached bool) {
	usage := gjson.GetBytes(reply, "usage")
	Record(ctx, Exchange{
		Judge: c.service.Judge, Model: c.service.Model, Raw: string(reply), Cached: cached,
		InputTokens:  tokens(usage, "input_tokens", "prompt_tokens"),
		OutputTokens: tokens(usage, "output_tokens", "completion_tokens"),
	})
}

func tokens(usage gjson.Result, names ...string) *int {
	for _, name := range names {
		if count := usage.Get(name); count.Type == gjson.Number && count.Num >= 0 {
			return new(int(count.Int()))
		}
	}
	return nil
}

// redact removes the key from a refusal that repeats it.
func (c *Connection) redact(reply []byte) []byte {
	if c.service.APIKey == "" {
		return reply
	}
	return []byte(strings.ReplaceAll(string(reply), c.service.APIKey, "[key]"))
}
