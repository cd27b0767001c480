package limit

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"
)

// A waiter asks for its turn after firstPoll, and then ever less often, down to every lastPoll.
const (
	firstPoll = 2 * time.Millisecond
	lastPoll  = 32 * time.Millisecond
)

// turnScript joins a queue, unless the caller is in it, and returns how many are ahead.
// Without the queue, a busy replica would hand each freed slot to itself.
var turnScript = redis.NewScript(clock + `
for _, dead in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now)) do
	redis.call('ZREM', KEYS[1], dead)
	redis.call('ZREM', KEYS[2], dead)
end
local last = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2] or 0
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('ZADD', KEYS[2], 'NX', last + 1, ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
redis.call('PEXPIRE', KEYS[2], ARGV[2])
return redis.call('ZRANK', KEYS[2], ARGV[1])`)

// Await waits, first come first served, for one of the most slots that the replicas
// share under a name. Without Redis it returns at once: the caller bounds its own use.
// It fails only if ctx ends.
func (l *Limiter) Await(ctx context.Context, name string, most int) (release func(), err error) {
	k := l.shared
	if k == nil {
		return func() {}, nil
	}
	id, place := rand.Text(), lease{prefix + "slots:" + name, prefix + "queue:" + name}
	release = k.hold(id, []lease{place})
	for pause := firstPoll; ; pause = min(2*pause, lastPoll) {
		ahead, err := ask(k, func(ctx context.Context) (int, error) {
			return turnScript.Run(ctx, k.client, []string{place.key, place.queue}, id, k.leaseFor.Milliseconds()).Int()
		})
		if answered := err == nil; !answered || ahead < most {
			return release, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		}
	}
}

const cachePrefix = "plumbline:reply:"

// Recall returns what any replica had remembered under a name, or nil.
func (l *Limiter) Recall(name string) []byte {
	if l.shared == nil {
		return nil
	}
	value, err := ask(l.shared, func(ctx context.Context) ([]byte, error) {
		return l.shared.client.Get(ctx, cachePrefix+name).Bytes()
	})
	if err != nil {
		return nil
	}
	return value
}

// Remember keeps a value for the replicas, if Redis is there to take it.
func (l *Limiter) Remember(name string, value []byte, keep time.Duration) {
	if l.shared != nil {
		_, _ = ask(l.shared, func(ctx context.Context) (string, error) {
			return l.shared.client.Set(ctx, cachePrefix+name, value, keep).Result()
		})
	}
}
