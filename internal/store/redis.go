package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"
)

const (
	redisFormat = 1
	// shared starts the keys that scripts use together. The braces put them in one slot of a Cluster.
	shared    = "{plumbline}:"
	formatKey = shared + "format"
)

var errMisfit = errors.New("redis sent a reply that does not fit the command")

// redisStore is the store that replicas share.
type redisStore struct {
	*buffer
	client  redis.UniversalClient
	options Options
	// writerKey holds the number of the last batch that this store wrote.
	writerKey string
}

func openRedis(ctx context.Context, options Options) (Store, error) {
	client, err := DialRedis(options.Redis)
	if err != nil {
		return nil, err
	}
	r := &redisStore{client: client, options: options, writerKey: shared + "writer:" + rand.Text()}
	err = r.read(ctx, func(redis.Pipeliner) {})
	if errors.Is(err, errNewer) || redis.IsAuthError(err) || redis.HasErrorPrefix(err, "DB index") {
		return nil, errors.Join(fmt.Errorf("open the store in Redis: %w", err), client.Close())
	}
	if err != nil {
		options.Logger.Warn("Redis does not answer; starting without it", "error", err)
	}
	r.buffer = newBuffer(r.apply, options.Logger)
	return r, nil
}

// read sends the queued commands in one round trip. The format is checked with every read and
// write, since Redis may have been down at the start, and another replica may upgrade it.
func (r *redisStore) read(ctx context.Context, queue func(redis.Pipeliner)) error {
	pipe := r.client.Pipeline()
	format := pipe.MGet(ctx, formatKey) // Unlike GET, it is no error if the key is absent.
	queue(pipe)
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	if len(format.Val()) != 1 {
		return errMisfit
	}
	if text, ok := format.Val()[0].(string); ok {
		found, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("%s is not a number", formatKey)
		}
		if found > redisFormat {
			return newerFormat(found, redisFormat)
		}
	}
	return nil
}

// writeScript makes a script for write. Its own keys start at KEYS[2]; it returns 0 or 1.
func writeScript(body string) *redis.Script {
	return redis.NewScript(fmt.Sprintf(`
local format = tonumber(redis.call('GET', KEYS[1]))
if not format then redis.call('SET', KEYS[1], %[1]d) elseif format > %[1]d then return -format end
%s`, redisFormat, body))
}

func (r *redisStore) write(ctx context.Context, script *redis.Script, keys []string, args ...any) (done bool, err error) {
	reply, err := script.Run(ctx, r.client, append([]string{formatKey}, keys...), args...).Int()
	if reply < 0 {
		return false, newerFormat(-reply, redisFormat)
	}
	return reply == 1, err
}

func (r *redisStore) Close() error { return errors.Join(r.drain(), r.client.Close()) }
