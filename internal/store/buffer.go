package store

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

const (
	flushEvery   = 250 * time.Millisecond
	closeTimeout = 3 * time.Second
	// batchRows keeps each write short, since Redis does nothing else meanwhile.
	batchRows = 1000
	// waitingRows is how many rows of each kind may wait before time stops being told apart.
	waitingRows = 50_000
	// otherModel stands for the model when even that does not bound the rows: clients choose its name.
	otherModel = "(other)"
)

// row is a counter in one minute, or a line of the ledger in one hour.
type row[Name comparable] struct {
	start int64
	name  Name
}

// batch is written whole or not at all. It is sent unchanged until it is acknowledged, and only
// then is the next made, so a store that remembers the last number can tell a repeat.
type batch struct {
	number int64
	counts map[row[Count]]int64
	ledger map[row[Use]]Amount
}

// buffer sums counts and spending in memory, and writes them in batches.
type buffer struct {
	apply func(context.Context, *batch) error
	log   *slog.Logger
	stop  context.CancelFunc
	loop  sync.WaitGroup

	mu           sync.Mutex
	now          func() time.Time
	minute, hour int64
	counts       map[row[Count]]int64
	ledger       map[row[Use]]Amount

	// turn is held while writing, and guards what follows. Waiting for it can be cancelled.
	turn    chan struct{}
	made    int64
	unsent  *batch
	failing bool
}

func newBuffer(apply func(context.Context, *batch) error, log *slog.Logger) *buffer {
	b := &buffer{
		apply: apply, log: log, now: time.Now, turn: make(chan struct{}, 1),
		counts: map[row[Count]]int64{}, ledger: map[row[Use]]Amount{},
	}
	var ctx context.Context
	ctx, b.stop = context.WithCancel(context.Background())
	b.loop.Go(func() {
		for ticks := time.Tick(flushEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = b.flush(ctx) // It is logged, and tried again.
			}
		}
	})
	return b
}

// Add adds to a counter.
func (b *buffer) Add(count Count, n int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.counts) < waitingRows {
		b.minute = floor(b.now().Unix(), minute)
	}
	b.counts[row[Count]{b.minute, count}] += n
}

// Spend adds to a line of the ledger.
func (b *buffer) Spend(use Use, amount Amount) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.ledger) < waitingRows {
		b.hour = floor(b.now().Unix(), hour)
	} else if len(b.ledger) >= 2*waitingRows {
		use.Model = otherModel
	}
	key := row[Use]{b.hour, use}
	sum := b.ledger[key]
	for i, part := range sum.parts() {
		*part += *amount.parts()[i]
	}
	b.ledger[key] = sum
}

// parts lists the fields in the order that both stores keep them in.
func (a *Amount) parts() [6]*int64 {
	return [...]*int64{&a.Requests, &a.InputTokens, &a.OutputTokens, &a.Unknown, &a.Unpriced, &a.Cost}
}

// flush writes what is waiting.
func (b *buffer) flush(ctx context.Context) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for more := true; more; b.unsent = nil {
		if b.unsent == nil {
			if b.unsent, more = b.nextBatch(); b.unsent == nil {
				break
			}
		}
		err := b.apply(ctx, b.unsent)
		if ctx.Err() == nil {
			b.report(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// catchUp lets a read see this process's own writes. A store that refuses writes may still be read.
func (b *buffer) catchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	_ = b.flush(ctx)
}

func (b *buffer) nextBatch() (next *batch, more bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.counts)+len(b.ledger) == 0 {
		return nil, false
	}
	b.made++
	next = &batch{b.made, takeRows(&b.counts), takeRows(&b.ledger)}
	return next, len(b.counts)+len(b.ledger) > 0
}

func takeRows[K comparable, V any](from *map[K]V) map[K]V {
	taken := map[K]V{}
	if len(*from) <= batchRows {
		taken, *from = *from, taken // This also frees a map that grew in an outage.
		return taken
	}
	for key, value := range *from {
		if len(taken) == batchRows {
			break
		}
		taken[key] = value
		delete(*from, key)
	}
	return taken
}

func (b *buffer) report(err error) {
	if err != nil && !b.failing {
		b.log.Warn("the store cannot be written; counts and the ledger wait in memory", "error", err)
	} else if err == nil && b.failing {
		b.log.Info("the store can be written again")
	}
	b.failing = err != nil
}

// drain stops the timer, and tries for a few seconds to write what is left.
func (b *buffer) drain() error {
	b.stop()
	b.loop.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	for {
		err := b.flush(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the latest counts and ledger entries were not written: %w", err)
		case <-time.After(flushEvery):
		}
	}
}
