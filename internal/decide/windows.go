package decide

import (
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
)

const (
	maxOverlap = 400
	// windowsAtOnce keeps one long text from filling the queue that all callers share.
	windowsAtOnce = 8
)

// Windows covers text with pieces of at most size characters. Neighbours
// overlap by at least a quarter of size or 400 characters, whichever is less.
// Appending to text changes only its last window, so the rest stay cached.
func Windows(text string, size int) []string {
	size = max(size, 1)
	overlap := min(size/4, maxOverlap)
	var windows []string
	for {
		end := advance(text, size)
		if end == len(text) {
			return append(windows, text)
		}
		window := text[:wordStart(text, end, size/8)]
		windows = append(windows, window)
		next := advance(window, utf8.RuneCountInString(window)-overlap)
		text = text[wordStart(text, next, size/8):]
	}
}

// advance returns the offset after n characters, or the end of text.
func advance(text string, n int) int {
	for offset := range text {
		if n == 0 {
			return offset
		}
		n--
	}
	return len(text)
}

// wordStart moves offset back to just after a space, if one is within reach bytes.
func wordStart(text string, offset, reach int) int {
	from := max(offset-reach, 0)
	if i := strings.LastIndexAny(text[from:offset], " \t\n"); i >= 0 {
		return from + i + 1
	}
	return offset
}

// Each asks about every window, a few at a time, and returns the results in
// order. The first error ends it: a text that was read in part has no result.
func Each[T any](ctx context.Context, windows []string, ask func(context.Context, string) (T, error)) ([]T, error) {
	results := make([]T, len(windows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(windowsAtOnce)
	for i, window := range windows {
		group.Go(func() (err error) {
			if err = context.Cause(ctx); err == nil {
				results[i], err = ask(ctx, window)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}
