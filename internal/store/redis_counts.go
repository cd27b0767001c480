package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// table is a set of hashes, one for each span of time, named NAME:SPAN:START. Each sum is kept at
// several spans, so that a long period takes few reads. NAME:days lists the days that have any.
type table struct {
	name  string
	spans []int64
}

var (
	countsTable = table{shared + "counts", []int64{day, hour, minute}}
	ledgerTable = table{shared + "ledger", []int64{day, hour}}
)

func (t table) key(span, start int64) string { return fmt.Sprintf("%s:%d:%d", t.name, span, start) }
func (t table) daysKey() string              { return t.name + ":days" }

// rememberWriter outlasts any outage after which a batch might be sent again.
const rememberWriter = 90 * day

// The number is recorded first: Redis does not undo a script that fails half-way.
// Each command comes as its length, its name and its arguments, and takes the next key.
var applyScript = writeScript(`
if tonumber(redis.call('GET', KEYS[2]) or 0) >= tonumber(ARGV[1]) then return 0 end
redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[2])
local at = 3
for key = 3, #KEYS do
	local length = tonumber(ARGV[at])
	redis.call(ARGV[at+1], KEYS[key], unpack(ARGV, at+2, at+length))
	at = at + length + 1
end
return 1`)

// commands is what applyScript runs.
type commands struct {
	keys []string
	args []any
}

func (c *commands) add(name, key string, args ...any) {
	c.keys = append(c.keys, key)
	c.args = append(append(c.args, len(args)+1, name), args...)
}

// increment adds sums, by start and field, to a table.
func (c *commands) increment(t table, keep time.Duration, sums map[row[string]]int64) {
	seen := map[string]bool{}
	for r, n := range sums {
		for _, span := range t.spans {
			start := floor(r.start, span)
			key := t.key(span, start)
			c.add("HINCRBY", key, r.name, n)
			if seen[key] {
				continue
			}
			seen[key] = true
			if keep > 0 {
				c.add("EXPIREAT", key, start+span+int64(keep/time.Second))
			}
			if span == day {
				c.add("ZADD", t.daysKey(), start, start)
				c.add("ZREMRANGEBYSCORE", t.daysKey(), "-inf", horizon(keep).Unix()-day)
			}
		}
	}
}

func (r *redisStore) apply(ctx context.Context, b *batch) error {
	counts, ledger := map[row[string]]int64{}, map[row[string]]int64{}
	for key, n := range b.counts {
		counts[row[string]{key.start, field(key.name.Agent, key.name.Metric, key.name.Label)}] += n
	}
	for key, amount := range b.ledger {
		for i, part := range amount.parts() {
			if use := key.name; *part != 0 || i == 0 {
				ledger[row[string]{key.start, field(use.Agent, use.Key, use.Check, use.Model, strconv.Itoa(i))}] += *part
			}
		}
	}
	c := commands{[]string{r.writerKey}, []any{b.number, rememberWriter}}
	c.increment(countsTable, r.options.KeepCounts, counts)
	c.increment(ledgerTable, r.options.KeepLedger, ledger)
	_, err := r.write(ctx, applyScript, c.keys, c.args...)
	return err
}

func field(names ...string) string {
	encoded, _ := json.Marshal(names) // Strings always encode.
	return string(encoded)
}

// cover visits the fewest spans that make up a period, none of which crosses a step.
func (t table) cover(p period, step int64, visit func(span, start int64)) {
	for at := p.from; at < p.to; {
		span := t.spans[slices.IndexFunc(t.spans, func(span int64) bool {
			return at%span == 0 && at+span <= p.to && step%span == 0
		})]
		visit(span, at)
		at += span
	}
}

// scan visits every field of a table in a period, with one round trip for each day.
func (r *redisStore) scan(ctx context.Context, t table, p period, step int64, visit func(start int64, names [5]string, n int64)) error {
	r.catchUp(ctx)
	var days *redis.ZSliceCmd
	err := r.read(ctx, func(pipe redis.Pipeliner) { days = pipe.ZRangeWithScores(ctx, t.daysKey(), 0, -1) })
	if err != nil {
		return err
	}
	for _, z := range days.Val() {
		part := period{max(p.from, int64(z.Score)), min(p.to, int64(z.Score)+day)}
		if part.from >= part.to {
			continue
		}
		hashes := map[int64]*redis.MapStringStringCmd{}
		err := r.read(ctx, func(pipe redis.Pipeliner) {
			t.cover(part, step, func(span, start int64) { hashes[start] = pipe.HGetAll(ctx, t.key(span, start)) })
		})
		if err != nil {
			return err
		}
		for start, hash := range hashes {
			for name, value := range hash.Val() {
				var names [5]string
				n, err := strconv.ParseInt(value, 10, 64)
				if err != nil || json.Unmarshal([]byte(name), &names) != nil {
					return fmt.Errorf("%s holds a field that Plumbline did not write", t.name)
				}
				visit(start, names, n)
			}
		}
	}
	return nil
}

func (r *redisStore) Counts(ctx context.Context, from, to time.Time, step time.Duration) ([]Bucket, error) {
	seconds, err := stepSeconds(step)
	if err != nil {
		return nil, err
	}
	sums := map[row[Count]]int64{}
	err = r.scan(ctx, countsTable, periodOf(from, to, minute, r.options.KeepCounts), seconds, func(start int64, names [5]string, n int64) {
		sums[row[Count]{floor(start, seconds), Count{names[0], names[1], names[2]}}] += n
	})
	if err != nil {
		return nil, err
	}
	buckets := make([]Bucket, 0, len(sums))
	for key, n := range sums {
		buckets = append(buckets, Bucket{key.name, time.Unix(key.start, 0).UTC(), n})
	}
	slices.SortFunc(buckets, func(a, b Bucket) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Label, b.Label))
	})
	return buckets, nil
}

func (r *redisStore) Ledger(ctx context.Context, from, to time.Time) ([]Entry, error) {
	sums := map[Use]Amount{}
	err := r.scan(ctx, ledgerTable, periodOf(from, to, hour, r.options.KeepLedger), day, func(_ int64, names [5]string, n int64) {
		use := Use{names[0], names[1], names[2], names[3]}
		sum := sums[use]
		for i, part := range sum.parts() {
			if names[4] == strconv.Itoa(i) {
				*part += n
			}
		}
		sums[use] = sum
	})
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(sums))
	for use, amount := range sums {
		entries = append(entries, Entry{use, amount})
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Model, b.Model))
	})
	return entries, nil
}
