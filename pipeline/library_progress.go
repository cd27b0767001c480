package pipeline

import (
	"fmt"
	"time"
)

// showProgress writes a line at each tenth of the files, and whenever one is due.
func (l *library) showProgress(done, total int) {
	l.show(done > 0 && (done == total || done%max(total/10, 1) == 0), "indexing: %d of %d files\n", done, total)
}

func (l *library) showFileProgress(path string, done, total int) {
	l.show(false, "indexing %q: %d of %d passages\n", path, done, total)
}

func (l *library) show(always bool, format string, args ...any) {
	l.showing.Lock()
	defer l.showing.Unlock()
	if l.shown.IsZero() {
		l.shown = time.Now()
	}
	if l.progress != nil && (always || time.Since(l.shown) >= progressEvery) {
		fmt.Fprintf(l.progress, format, args...)
		l.shown = time.Now()
	}
}
