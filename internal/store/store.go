// Package store keeps what outlives a request.
package store

import (
	"context"
	"time"
)

// Store is what replicas share, or one machine keeps. It is safe for concurrent use.
type Store interface {
	// Add and Spend never block: they are written within a second, exactly once, or when the store is back.
	Add(count Count, n int64)
	Spend(use Use, amount Amount)
	// Counts sums by step, a multiple of a minute, over [from, to). Ledger sums whole hours.
	Counts(ctx context.Context, from, to time.Time, step time.Duration) ([]Bucket, error)
	Ledger(ctx context.Context, from, to time.Time) ([]Entry, error)

	// Overrides returns each agent's stored override, as JSON.
	Overrides(ctx context.Context) (map[string][]byte, error)
	// Override replaces an agent's override, or deletes it if next is nil, and logs the
	// change with it. It returns ErrChanged unless the override is still previous.
	Override(ctx context.Context, previous, next []byte, change Change) error
	// Audit returns the newest changes first.
	Audit(ctx context.Context, limit int) ([]Change, error)

	// PutResult keeps a body, which is a JSON object.
	PutResult(ctx context.Context, ids []string, owner string, body []byte, keep time.Duration) error
	Result(ctx context.Context, id, owner string) ([]byte, error)
	PutCapture(ctx context.Context, id string, body []byte, keep time.Duration) error
	Capture(ctx context.Context, id string) ([]byte, error)
	EachCapture(ctx context.Context, visit func(body []byte) error) error

	// Close writes what is still waiting, if it can within a few seconds.
	Close() error
}

// Count names a counter. Agent is "" for what passes through. Label is from a fixed set, never text.
type Count struct {
	Agent  string `json:"agent"`
	Metric string `json:"metric"`
	Label  string `json:"label"`
}

// Bucket is a counter's sum over one step.
type Bucket struct {
	Count
	Start time.Time `json:"start"`
	N     int64     `json:"n"`
}

// Use names a line of the ledger. Check is "chat" for the answer itself.
type Use struct {
	Agent string `json:"agent"`
	Key   string `json:"key"`
	Check string `json:"check"`
	Model string `json:"model"`
}

// Amount is what was used. Cost is in billionths of the prices' currency.
type Amount struct {
	Requests     int64 `json:"requests"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// Unknown counts the requests whose tokens went unreported; Unpriced, those whose cost is not known in full.
	Unknown  int64 `json:"unknown"`
	Unpriced int64 `json:"unpriced"`
	Cost     int64 `json:"cost"`
}

// Entry is a line of the ledger.
type Entry struct {
	Use
	Amount
}

// Change is a line of the audit log.
type Change struct {
	At    time.Time `json:"at"`
	Agent string    `json:"agent"`
	// By is the caller's address. Before and After are overrides as JSON, "" for none.
	By     string `json:"by"`
	Before string `json:"before"`
	After  string `json:"after"`
}
