package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// The captures' ids, sorted by when they were made and by when they expire.
const (
	capturesKey      = shared + "captures"
	captureExpiryKey = shared + "captures:expiry"
)

// Results and captures have no braces of their own, and so spread over a Cluster.
func resultKey(id, owner string) string { return "plumbline:result:" + field(owner, id) }
func captureKey(id string) string       { return "plumbline:capture:" + id }

var listCaptureScript = writeScript(`
local id, now, expires = unpack(ARGV)
for _, expired in ipairs(redis.call('ZRANGEBYSCORE', KEYS[3], '-inf', now, 'LIMIT', 0, 100)) do
	redis.call('ZREM', KEYS[2], expired)
	redis.call('ZREM', KEYS[3], expired)
end
redis.call('ZADD', KEYS[2], now, id)
redis.call('ZADD', KEYS[3], expires, id)
return 1`)

func (r *redisStore) put(ctx context.Context, keys []string, body []byte, keep time.Duration) error {
	_, err := r.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, key := range keys {
			if keep < time.Millisecond {
				pipe.Del(ctx, key) // SET would keep it for ever.
			} else {
				pipe.Set(ctx, key, body, keep)
			}
		}
		return nil
	})
	return err
}

func (r *redisStore) get(ctx context.Context, key string) ([]byte, error) {
	body, err := r.client.Get(ctx, key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, ErrNotFound
	}
	return body, err
}

func (r *redisStore) PutResult(ctx context.Context, ids []string, owner string, body []byte, keep time.Duration) error {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = resultKey(id, owner)
	}
	return r.put(ctx, keys, body, keep)
}

func (r *redisStore) Result(ctx context.Context, id, owner string) ([]byte, error) {
	body, err := r.get(ctx, resultKey(id, owner))
	if err == nil && (!json.Valid(body) || body[0] != '{') {
		return nil, errMisfit
	}
	return body, err
}

func (r *redisStore) PutCapture(ctx context.Context, id string, body []byte, keep time.Duration) error {
	now := time.Now()
	if _, err := r.write(ctx, listCaptureScript, []string{capturesKey, captureExpiryKey}, id, now.UnixMicro(), now.Add(keep).UnixMicro()); err != nil {
		return err
	}
	return r.put(ctx, []string{captureKey(id)}, body, keep)
}

func (r *redisStore) Capture(ctx context.Context, id string) ([]byte, error) {
	return r.get(ctx, captureKey(id))
}

func (r *redisStore) EachCapture(ctx context.Context, visit func(body []byte) error) error {
	var ids *redis.StringSliceCmd
	if err := r.read(ctx, func(pipe redis.Pipeliner) { ids = pipe.ZRange(ctx, capturesKey, 0, -1) }); err != nil {
		return err
	}
	for _, id := range ids.Val() {
		body, err := r.Capture(ctx, id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		if err := visit(body); err != nil {
			return err
		}
	}
	return nil
}
