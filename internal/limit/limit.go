// Package limit holds callers to request rates, concurrency and budgets, in one
// process or, through Redis, across replicas.
package limit

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Window is the span in which a rate's requests are counted. It slides.
const Window = time.Minute

// Kind is what a rule counts.
type Kind string

// A request counts against a Rate for a Window, and against Concurrent until it is released.
const (
	Rate       Kind = "rate"
	Concurrent Kind = "concurrent"
)

// Rule allows Most requests, at least 1. Rules of one kind and subject share a count.
type Rule struct {
	Kind    Kind
	Subject string
	Most    int
}

// Refusal names the rule that has no room, and the least time until it may have.
type Refusal struct {
	Rule
	Wait time.Duration
}

// Limiter is safe for concurrent use.
type Limiter struct {
	local *Tally
	// shared is nil without Redis.
	shared *link
}

// New returns a limiter that counts in local, and through client too unless
// that is nil. The caller closes the client, after the limiter.
func New(local *Tally, client redis.UniversalClient, log *slog.Logger) *Limiter {
	l := &Limiter{local: local}
	if client != nil {
		l.shared = newLink(client, log, leaseFor)
	}
	return l
}

// Close stops renewing leases.
func (l *Limiter) Close() {
	if l.shared != nil {
		l.shared.close()
	}
}

// Take counts a request against every rule, or else against none and refuses it.
// Release may be called more than once.
func (l *Limiter) Take(rules []Rule) (release func(), refused *Refusal) {
	if l.shared == nil {
		return l.local.take(rules, time.Now())
	}
	id := rand.Text()
	refused, err := l.shared.take(id, rules)
	var releaseLocal func()
	switch {
	case err != nil:
		releaseLocal, refused = l.local.take(rules, time.Now())
	case refused == nil:
		// The tally follows along, so that an outage does not start from zero.
		releaseLocal = l.local.record(rules, time.Now())
	}
	if refused != nil {
		return nil, refused
	}
	var leases []lease
	for _, rule := range rules {
		if rule.Kind == Concurrent {
			leases = append(leases, lease{key: rule.key()})
		}
	}
	releaseShared := l.shared.hold(id, leases)
	return sync.OnceFunc(func() {
		releaseLocal()
		releaseShared()
	}), nil
}

// prefix puts the keys in one slot of a Redis Cluster, so that one script can take several.
const prefix = "plumbline:{limits}:"

func (r Rule) key() string { return prefix + string(r.Kind) + ":" + r.Subject }

// clock starts a script with Redis's time in milliseconds: the replicas' clocks need not agree.
const clock = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
`

// takeScript keeps each count as a set of requests, scored by when they expire. Running it
// twice for one request counts it once. ARGV has the request, then each key's most and life,
// and last the prefix of the keys of rates.
var takeScript = redis.NewScript(clock + `
local refused, longest = 0, -1
for i, key in ipairs(KEYS) do
	redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
	local over = redis.call('ZCARD', key) - ARGV[2*i]
	if over >= 0 and not redis.call('ZSCORE', key, ARGV[1]) then
		local wait = 0
		if string.find(key, ARGV[#ARGV], 1, true) == 1 then
			wait = redis.call('ZRANGE', key, over, over, 'WITHSCORES')[2] - now
		end
		if wait > longest then refused, longest = i, wait end
	end
end
if refused == 0 then
	for i, key in ipairs(KEYS) do
		redis.call('ZADD', key, now + ARGV[2*i+1], ARGV[1])
		redis.call('PEXPIRE', key, ARGV[2*i+1])
	end
end
return {refused, longest}`)

func (k *link) take(id string, rules []Rule) (*Refusal, error) {
	keys, args := make([]string, len(rules)), []any{id}
	for i, rule := range rules {
		life := k.leaseFor
		if rule.Kind == Rate {
			life = Window
		}
		keys[i], args = rule.key(), append(args, rule.Most, life.Milliseconds())
	}
	args = append(args, Rule{Kind: Rate}.key())
	reply, err := ask(k, func(ctx context.Context) ([]int64, error) {
		reply, err := takeScript.Run(ctx, k.client, keys, args...).Int64Slice()
		if err == nil && (len(reply) != 2 || reply[0] < 0 || reply[0] > int64(len(rules))) {
			return nil, errMisfit
		}
		return reply, err
	})
	if err != nil || reply[0] == 0 {
		return nil, err
	}
	return &Refusal{rules[reply[0]-1], time.Duration(reply[1]) * time.Millisecond}, nil
}
