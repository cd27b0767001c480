package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	overridesKey = shared + "overrides"
	// auditKey is sorted by time. A member is a serial number, which orders ties, a space, and JSON.
	auditKey       = shared + "audit"
	auditSerialKey = shared + "audit:serial"
)

var overrideScript = writeScript(`
local agent, previous, body, at, change, horizon = unpack(ARGV)
if (redis.call('HGET', KEYS[2], agent) or '') ~= previous then return 0 end
redis.call('ZADD', KEYS[3], at, string.format('%012d ', redis.call('INCR', KEYS[4])) .. change)
redis.call('ZREMRANGEBYSCORE', KEYS[3], '-inf', '(' .. horizon)
if body == '' then redis.call('HDEL', KEYS[2], agent) else redis.call('HSET', KEYS[2], agent, body) end
return 1`)

func (r *redisStore) Overrides(ctx context.Context) (map[string][]byte, error) {
	var hash *redis.MapStringStringCmd
	if err := r.read(ctx, func(pipe redis.Pipeliner) { hash = pipe.HGetAll(ctx, overridesKey) }); err != nil {
		return nil, err
	}
	overrides := map[string][]byte{}
	for agent, body := range hash.Val() {
		overrides[agent] = []byte(body)
	}
	return overrides, nil
}

func (r *redisStore) Override(ctx context.Context, previous, next []byte, change Change) error {
	at := stamp(change)
	change.At = time.UnixMilli(at).UTC()
	encoded, err := json.Marshal(change)
	if err != nil {
		return err
	}
	done, err := r.write(ctx, overrideScript, []string{overridesKey, auditKey, auditSerialKey},
		change.Agent, previous, next, at, encoded, horizon(r.options.KeepLedger).UnixMilli())
	if err == nil && !done {
		return ErrChanged
	}
	return err
}

func (r *redisStore) Audit(ctx context.Context, limit int) ([]Change, error) {
	changes := []Change{}
	if limit <= 0 {
		return changes, nil
	}
	var members *redis.StringSliceCmd
	oldest := strconv.FormatInt(horizon(r.options.KeepLedger).UnixMilli(), 10)
	err := r.read(ctx, func(pipe redis.Pipeliner) {
		members = redis.NewStringSliceCmd(ctx, "ZREVRANGEBYSCORE", auditKey, "+inf", oldest, "LIMIT", 0, limit)
		_ = pipe.Process(ctx, members) // It only queues.
	})
	if err != nil {
		return nil, err
	}
	for _, member := range members.Val() {
		var change Change
		_, encoded, _ := strings.Cut(member, " ")
		if err := json.Unmarshal([]byte(encoded), &change); err != nil {
			return nil, fmt.Errorf("read %s: %w", auditKey, err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}
