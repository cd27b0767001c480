package store

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"plumbline/internal/testenv"
)

var quiet = slog.New(slog.DiscardHandler)

func TestLostReplyDoesNotDouble(t *testing.T) {
	server := testenv.Redis(t, "--appendonly", "yes", "--appendfsync", "always")
	s := open(t, Options{Redis: server.URL()}).(*redisStore)
	var hearing atomic.Bool
	b := newBuffer(func(ctx context.Context, next *batch) error {
		if err := s.apply(ctx, next); err != nil || hearing.Load() {
			return err
		}
		return io.EOF
	}, quiet)
	b.Add(claims, 1)
	b.Spend(chatUse, Amount{Cost: 5})
	equal(t, "the first try", b.flush(t.Context()), io.EOF)
	equal(t, "written all the same", total(t, s), 1)
	b.Add(claims, 10)
	server.Restart()
	hearing.Store(true)
	ok(t, b.drain())
	equal(t, "counts", total(t, s), 11)
	equal(t, "ledger", must(s.Ledger(t.Context(), newYear, never)), []Entry{{chatUse, Amount{Cost: 5}}})
}

func TestOpensWhileRedisIsDown(t *testing.T) {
	server := testenv.Redis(t)
	server.Kill()
	s := open(t, Options{Redis: server.URL()})
	s.Add(claims, 3)
	if _, err := s.Overrides(t.Context()); err == nil {
		t.Error("an outage looks like no overrides")
	}
	if _, err := s.Result(t.Context(), "a", ""); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("an outage looks like no result: %v", err)
	}
	server.Restart()
	reader := open(t, Options{Redis: server.URL()})
	eventually(t, "the count", func() bool { return total(t, reader) == 3 })
}

func TestLongOutageKeepsTotalsInBoundedMemory(t *testing.T) {
	const minutes = 4 * waitingRows
	var counted, spent int64
	b := newBuffer(func(_ context.Context, next *batch) error {
		for _, n := range next.counts {
			counted += n
		}
		for _, amount := range next.ledger {
			spent += amount.Cost
		}
		return nil
	}, quiet)
	b.turn <- struct{}{} // Nothing can be written.
	for i := range int64(minutes) {
		b.now = func() time.Time { return time.Unix(i*minute, 0) }
		b.Add(claims, 1)
		b.Spend(Use{Model: strconv.FormatInt(i, 10)}, Amount{Cost: 1})
	}
	equal(t, "rows", [2]int{len(b.counts), len(b.ledger)}, [2]int{waitingRows, 2*waitingRows + 1})
	<-b.turn
	ok(t, b.flush(t.Context()))
	ok(t, b.drain())
	equal(t, "totals", [2]int64{counted, spent}, [2]int64{minutes, minutes})
}

func TestPasswordIsNeverShown(t *testing.T) {
	server := testenv.Redis(t, "--requirepass", "right")
	at := "@" + server.Addr()
	must(open(t, Options{Redis: "redis://:right" + at + "/2"}).Overrides(t.Context()))
	for _, url := range []string{
		"redis://:hunter" + at, "redis://:hunter%zz" + at, "redis://:1/hunter" + at, "redis://:1?hunter" + at,
		"redis://:1#hunter" + at, "http://:hunter" + at, "hunter" + at, "redis://:hunter" + at + "?cluster=yes",
	} {
		if _, err := Open(t.Context(), Options{Redis: url}); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
