package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"plumbline/internal/testenv"
)

func TestContract(t *testing.T) {
	for kind, start := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"redis":    func(t *testing.T) string { return testenv.Redis(t).URL() },
		"sentinel": startSentinel,
		"cluster":  startCluster,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			url := start(t)
			for name, test := range map[string]func(*testing.T, Options){
				"counts": testCounts, "ledger": testLedger, "writers": testWriters, "retention": testRetention,
				"overrides": testOverrides, "race": testOverrideRace, "records": testRecords,
			} {
				t.Run(name, func(t *testing.T) {
					emptyRedis(t, url)
					test(t, Options{Dir: t.TempDir(), Redis: url})
				})
			}
		})
	}
}

func emptyRedis(t *testing.T, url string) {
	if url == "" {
		return
	}
	client := dial(t, url)
	if cluster, is := client.(*redis.ClusterClient); is {
		ok(t, cluster.ForEachMaster(t.Context(), func(ctx context.Context, node *redis.Client) error { return node.FlushAll(ctx).Err() }))
		return
	}
	ok(t, client.FlushAll(t.Context()).Err())
}

func testCounts(t *testing.T, options Options) {
	s := open(t, options)
	at := func(minutes int) time.Time { return newYear.Add(time.Duration(minutes) * time.Minute) }
	for minutes, n := range map[int]int64{0: 1, 1: 2, 59: 4, 60: 8, 100: 16, 1440: 32} {
		setClock(s, at(minutes).Add(30*time.Second))
		s.Add(claims, n)
	}
	for _, c := range []struct {
		from, to, step int
		want           [][2]int
	}{
		{0, 61, 1, [][2]int{{0, 1}, {1, 2}, {59, 4}, {60, 8}}},
		{1, 60, 60, [][2]int{{0, 6}}},
		{0, 2880, 60, [][2]int{{0, 7}, {60, 24}, {1440, 32}}},
		{0, 1440, 90, [][2]int{{0, 15}, {90, 16}}},
		{-1440, 2880, 1440, [][2]int{{0, 31}, {1440, 32}}},
		{59, 1441, 1440, [][2]int{{0, 28}, {1440, 32}}},
		{60, 0, 1, nil},
	} {
		want := []Bucket{}
		for _, pair := range c.want {
			want = append(want, Bucket{claims, at(pair[0]), int64(pair[1])})
		}
		equal(t, fmt.Sprint(c), must(s.Counts(t.Context(), at(c.from), at(c.to), time.Duration(c.step)*time.Minute)), want)
	}
	for _, step := range []time.Duration{0, -time.Minute, 90 * time.Second} {
		if _, err := s.Counts(t.Context(), newYear, never, step); err == nil {
			t.Errorf("a step of %s was accepted", step)
		}
	}
}

func testLedger(t *testing.T, options Options) {
	s := open(t, options)
	const beyondFloat = 1<<53 + 1
	odd := Use{"", `a","b`, "{x}:", "modèle\n'"}
	setClock(s, newYear)
	s.Spend(chatUse, Amount{1, 2, 3, 4, 5, beyondFloat})
	s.Spend(odd, Amount{Requests: 1})
	setClock(s, newYear.Add(time.Hour))
	s.Spend(chatUse, Amount{10, 20, 30, 40, 50, 60})
	equal(t, "all", must(s.Ledger(t.Context(), time.Time{}, never)),
		[]Entry{{odd, Amount{Requests: 1}}, {chatUse, Amount{11, 22, 33, 44, 55, beyondFloat + 60}}})
	equal(t, "part of an hour", must(s.Ledger(t.Context(), newYear.Add(70*time.Minute), newYear.Add(80*time.Minute))),
		[]Entry{{chatUse, Amount{10, 20, 30, 40, 50, 60}}})
}

func testWriters(t *testing.T, options Options) {
	const rows = batchRows + 100
	var writers sync.WaitGroup
	stores := []Store{open(t, options), open(t, options)}
	for i := range 4 {
		writers.Go(func() {
			for label := range rows {
				stores[i%2].Add(Count{Label: strconv.Itoa(label)}, 1)
			}
		})
	}
	writers.Wait()
	ok(t, stores[0].Close())
	reader := open(t, options)
	eventually(t, "the timer's write", func() bool { return total(t, reader) >= 4*rows })
	ok(t, stores[1].Close())
	equal(t, "total", total(t, reader), 4*rows)
}

func testRetention(t *testing.T, options Options) {
	ctx, brief := t.Context(), options
	brief.KeepCounts, brief.KeepLedger = 48*time.Hour, 10*24*time.Hour
	s := open(t, brief)
	for _, days := range []time.Duration{20, 5, 0} {
		at := time.Now().Add(-days * 24 * time.Hour)
		setClock(s, at)
		s.Add(claims, 1)
		s.Spend(chatUse, Amount{Requests: 1})
		ok(t, s.Override(ctx, nil, nil, Change{At: at}))
	}
	check := func(s Store) {
		equal(t, "counts", total(t, s), 1)
		equal(t, "ledger", must(s.Ledger(ctx, time.Time{}, never)), []Entry{{chatUse, Amount{Requests: 2}}})
		equal(t, "audit", len(must(s.Audit(ctx, 10))), 2)
	}
	check(s)
	open(t, brief)          // SQLite sweeps on opening.
	check(open(t, options)) // This one would show what was only hidden.
}

func testOverrides(t *testing.T, options Options) {
	ctx, s, other := t.Context(), open(t, options), open(t, options)
	change := func(after string) Change { return Change{newYear, "help", "192.0.2.1", "", after} }
	ok(t, s.Override(ctx, nil, []byte("b"), change("b")))
	equal(t, "creating twice", other.Override(ctx, nil, []byte("x"), change("x")), ErrChanged)
	equal(t, "a stale delete", other.Override(ctx, []byte("x"), nil, change("x")), ErrChanged)
	ok(t, other.Override(ctx, []byte("b"), []byte("a"), change("a")))
	equal(t, "overrides", must(s.Overrides(ctx)), map[string][]byte{"help": []byte("a")})
	ok(t, s.Override(ctx, []byte("a"), nil, change("")))
	equal(t, "after the delete", must(other.Overrides(ctx)), map[string][]byte{})
	equal(t, "audit", must(s.Audit(ctx, 9)), []Change{change(""), change("a"), change("b")})
	equal(t, "the newest", must(s.Audit(ctx, 1)), []Change{change("")})
	equal(t, "none", must(s.Audit(ctx, 0)), []Change{})
}

func testOverrideRace(t *testing.T, options Options) {
	var racers sync.WaitGroup
	var winners atomic.Int32
	for _, s := range []Store{open(t, options), open(t, options), open(t, options)} {
		racers.Go(func() {
			if err := s.Override(t.Context(), nil, []byte("{}"), Change{Agent: "help"}); err == nil {
				winners.Add(1)
			} else if !errors.Is(err, ErrChanged) {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	equal(t, "winners", winners.Load(), 1)
}

func testRecords(t *testing.T, options Options) {
	ctx, s := t.Context(), open(t, options)
	ids := []string{"a", "b", "c", "d"}
	ok(t, errors.Join(
		s.PutResult(ctx, ids, "app", []byte(`{"kept":1}`), time.Hour),
		s.PutResult(ctx, []string{"old"}, "app", []byte("gone"), 0),
		s.PutCapture(ctx, "z", []byte("first"), 2*time.Hour),
		s.PutCapture(ctx, "old", []byte("gone"), time.Millisecond),
		s.PutCapture(ctx, "a", []byte("second"), time.Hour),
	))
	for _, id := range ids {
		equal(t, "result "+id, string(must(s.Result(ctx, id, "app"))), `{"kept":1}`)
	}
	for id, owner := range map[string]string{"a": "another", "old": "app", "unknown": "app"} {
		_, err := s.Result(ctx, id, owner)
		equal(t, id+" of "+owner, err, ErrNotFound)
	}
	eventually(t, "the capture to expire", func() bool {
		_, err := s.Capture(ctx, "old")
		return errors.Is(err, ErrNotFound)
	})
	equal(t, "captures", captures(t, s), []string{"first", "second"})
}
