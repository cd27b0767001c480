package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

var (
	// ErrNotFound is returned for a record that never was, has expired, or is another's.
	ErrNotFound = errors.New("not found")
	// ErrChanged is returned when an override was changed by another since it was read.
	ErrChanged = errors.New("the override has changed since it was read")

	errNewer = errors.New("upgrade Plumbline")
)

// Options says where a store is, and how long it remembers.
type Options struct {
	// Dir holds the SQLite file. It is not used if Redis, a URL for DialRedis, is set.
	Dir, Redis string
	// KeepLedger covers the audit log too. Zero keeps for ever.
	KeepCounts, KeepLedger time.Duration
	// Logger hears of outages. It may be nil.
	Logger *slog.Logger
}

// Open opens or creates a store. It succeeds while Redis is down.
func Open(ctx context.Context, options Options) (Store, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Redis != "" {
		return openRedis(ctx, options)
	}
	s, err := openSQLite(ctx, options)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func newerFormat(found, known int) error {
	return fmt.Errorf("its format, %d, is newer than this Plumbline's, %d; %w", found, known, errNewer)
}
