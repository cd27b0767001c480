package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"plumbline/retrieval"
)

// idleShare bounds the time spent finding that nothing has changed to one part in so many.
const idleShare = 10

// Watch keeps the index up to date with the agents' folders, until ctx ends.
// A failure is logged once, and tried again at each look.
func (p *Pipeline) Watch(ctx context.Context) {
	if len(p.library.folders) == 0 || p.config.IndexInterval <= 0 {
		return
	}
	for pause := p.config.IndexInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		pause = max(p.config.IndexInterval, idleShare*p.library.poll(ctx))
	}
}

// IndexReport returns what the latest look at the folders found. A source that failed is among its Skipped.
func (p *Pipeline) IndexReport() retrieval.Report {
	if report := p.library.latest.Load(); report != nil {
		return *report
	}
	return retrieval.Report{}
}

// poll syncs each folder on its own, so that one's failure holds up no other.
// It returns the time spent on folders that had not changed.
func (l *library) poll(ctx context.Context) (idle time.Duration) {
	if !l.synced.Load() || l.take(ctx) != nil {
		return 0
	}
	defer l.release()
	var all retrieval.Report
	for _, folder := range l.folders {
		start := time.Now()
		report, err := l.index.Sync(ctx, []retrieval.Folder{folder}, nil)
		if ctx.Err() != nil {
			return 0
		}
		if err != nil {
			report.Skipped = append(report.Skipped, retrieval.Skipped{Path: folder.Path, Cause: err.Error()})
		} else if report.Indexed == 0 {
			idle += time.Since(start)
		}
		l.setMissing(folder.Path, errors.Is(err, fs.ErrNotExist))
		all.Indexed, all.Unchanged, all.Removed = all.Indexed+report.Indexed, all.Unchanged+report.Unchanged, all.Removed+report.Removed
		all.Partial = append(all.Partial, report.Partial...)
		all.Passages, all.Skipped = all.Passages+report.Passages, append(all.Skipped, report.Skipped...)
	}
	slices.SortFunc(all.Skipped, func(a, b retrieval.Skipped) int { return cmp.Compare(a.Path, b.Path) })
	if l.record(all); all.Indexed+all.Removed > 0 {
		l.log.Info("index updated", "indexed", all.Indexed, "removed", all.Removed, "passages", all.Passages)
	}
	return idle
}

// setMissing keeps a source that is gone out of searches. Its files stay in the
// index, so that a volume that comes back need not be embedded again.
func (l *library) setMissing(path string, missing bool) {
	if was, _ := l.missing.Swap(path, missing); missing != (was == true) {
		l.topics.Clear()
	}
}

// record keeps a report, and logs the skipped files that the one before did not have.
func (l *library) record(report retrieval.Report) {
	logged := map[retrieval.Skipped]bool{}
	if before := l.latest.Swap(&report); before != nil {
		for _, skipped := range before.Skipped {
			logged[skipped] = true
		}
	}
	for _, skipped := range report.Skipped {
		if !logged[skipped] {
			l.log.Warn("document skipped", "path", skipped.Path, "cause", skipped.Cause)
		}
	}
	for _, partial := range report.Partial {
		l.log.Warn("document indexed in part", "path", partial.Path, "cause", partial.Cause)
	}
	// In a shared index, a change that another replica stored first counts here as none.
	if report.Indexed+report.Removed > 0 || l.options.URL != "" {
		l.topics.Clear()
	}
}
