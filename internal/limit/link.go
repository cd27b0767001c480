package limit

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// patience is the longest that a request waits for Redis.
	patience = 250 * time.Millisecond
	// leaseFor is how long the places of a replica that died stay taken.
	leaseFor = 10 * time.Second
	// A lease is renewed, and a failed Redis tried again, this many times in its life.
	renewals = 10
)

var (
	errDown   = errors.New("redis is down")
	errMisfit = errors.New("redis sent a reply that does not fit the command")
)

// link is the way to Redis. After one failure no request uses it, until a renewal has succeeded.
type link struct {
	client   redis.UniversalClient
	log      *slog.Logger
	leaseFor time.Duration
	down     atomic.Bool
	stop     context.CancelFunc

	mu   sync.Mutex
	held map[string][]lease
}

// lease is a place in the set at key, and in a queue if one is named.
type lease struct{ key, queue string }

func newLink(client redis.UniversalClient, log *slog.Logger, leaseFor time.Duration) *link {
	ctx, stop := context.WithCancel(context.Background())
	k := &link{client: client, log: log, leaseFor: leaseFor, stop: stop, held: map[string][]lease{}}
	go func() {
		for tick := time.Tick(leaseFor / renewals); ; {
			k.renew(ctx)
			select {
			case <-tick:
			case <-ctx.Done():
				return
			}
		}
	}()
	return k
}

func (k *link) close() { k.stop() }

// ask runs a command on a goroutine of its own, since a client may outwait its context.
func ask[T any](k *link, command func(context.Context) (T, error)) (value T, err error) {
	if k.down.Load() {
		return value, errDown
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := command(ctx)
		done <- outcome{value, err}
	}()
	select {
	case got := <-done:
		value, err = got.value, got.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil && !errors.Is(err, redis.Nil) {
		k.failed(err)
	}
	return value, err
}

func (k *link) failed(err error) {
	if !k.down.Swap(true) {
		k.log.Warn("Redis is not answering: limits and judges' caches are local until it does", "cause", err)
	}
}

// hold keeps leases alive until release. Those taken in an outage reach Redis when it is back.
func (k *link) hold(id string, leases []lease) (release func()) {
	if len(leases) == 0 {
		return func() {}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.held[id] = leases
	return func() {
		k.mu.Lock()
		delete(k.held, id)
		k.mu.Unlock()
		k.drop(map[string][]lease{id: leases})
	}
}

// drop may fail: the leases then expire.
func (k *link) drop(held map[string][]lease) {
	_, _ = ask(k, func(ctx context.Context) ([]redis.Cmder, error) {
		return k.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for id, leases := range held {
				for _, l := range leases {
					if l.queue != "" {
						pipe.ZRem(ctx, l.queue, id)
					}
					pipe.ZRem(ctx, l.key, id)
				}
			}
			return nil
		})
	})
}

// renewScript always writes, so that a Redis which is full or read-only counts as down.
// ARGV has the life, then the holder for each later key, or "" for a queue.
var renewScript = redis.NewScript(clock + `
redis.call('SET', KEYS[1], now, 'PX', ARGV[1])
for i = 2, #KEYS do
	if ARGV[i] ~= '' then redis.call('ZADD', KEYS[i], now + ARGV[1], ARGV[i]) end
	redis.call('PEXPIRE', KEYS[i], ARGV[1])
end
return 1`)

func (k *link) renew(ctx context.Context) {
	k.mu.Lock()
	held := maps.Clone(k.held)
	k.mu.Unlock()
	keys, args := []string{prefix + "alive"}, []any{k.leaseFor.Milliseconds()}
	for id, leases := range held {
		for _, l := range leases {
			keys, args = append(keys, l.key), append(args, id)
			if l.queue != "" {
				keys, args = append(keys, l.queue), append(args, "")
			}
		}
	}
	timed, cancel := context.WithTimeout(ctx, 4*patience)
	defer cancel()
	began := time.Now()
	if err := renewScript.Run(timed, k.client, keys, args...).Err(); err != nil {
		if ctx.Err() == nil {
			k.failed(err)
		}
		return
	}
	if time.Since(began) < patience && k.down.Swap(false) {
		k.log.Info("Redis is answering: limits and judges' caches are shared again")
	}
	// The script has put back whatever was released while it was on its way.
	k.mu.Lock()
	maps.DeleteFunc(held, func(id string, _ []lease) bool { return k.held[id] != nil })
	k.mu.Unlock()
	if len(held) > 0 {
		k.drop(held)
	}
}
