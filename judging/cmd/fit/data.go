package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"
)

// readLines reads a JSON Lines file.
func readLines[T any](path string) ([]T, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var rows []T
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\uFEFF"))) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var row T
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no rows", path)
	}
	return rows, nil
}

// writeJSON replaces a built-in fit.
func writeJSON(path string, fit any) error {
	content, err := json.MarshalIndent(fit, "", "  ")
	if err != nil {
		return err
	}
	return writeFit(path, append(content, '\n'))
}

func writeFit(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		return fmt.Errorf("--write works from the repository's top folder: %w", err)
	}
	return nil
}

// each maps rows through do, several at once, and keeps their order.
func each[In, Out any](ctx context.Context, workers int, rows []In, do func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, row := range rows {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = do(ctx, row)
			}
			return err
		})
	}
	return results, group.Wait()
}
