package hub

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	megabyte  = 1e6
	lineEvery = 10 * time.Second
)

func say(w io.Writer, format string, args ...any) {
	if w != nil {
		fmt.Fprintf(w, format+"\n", args...)
	}
}

// startProgress reports on a file of which done bytes are here and left are to
// come; left is negative when unknown.
func startProgress(w io.Writer, label string, done, left int64) (advance func(n int), finish func()) {
	if f, ok := w.(*os.File); ok && left > 0 && term.IsTerminal(int(f.Fd())) {
		return startBar(w, label, done, done+left)
	}
	size := "size unknown"
	if left >= 0 {
		size = formatSize(done + left)
	}
	if done > 0 {
		say(w, "Resuming %s (%s) at %s", label, size, formatSize(done))
	} else {
		say(w, "Downloading %s (%s)", label, size)
	}
	last := time.Now()
	return func(n int) {
		done += int64(n)
		if time.Since(last) >= lineEvery {
			last = time.Now()
			say(w, "Downloading %s (%s): %s so far", label, size, formatSize(done))
		}
	}, func() {}
}

// startBar ignores the bar's errors: a broken terminal must not stop a download.
func startBar(w io.Writer, label string, done, total int64) (advance func(n int), finish func()) {
	say(w, "Downloading %s", label) // on a line of its own, or the bar would wrap
	bar := progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond),
	)
	_ = bar.Set64(done)
	return func(n int) { _ = bar.Add(n) }, func() { fmt.Fprintln(w) }
}

func formatSize(n int64) string {
	if n < megabyte {
		return fmt.Sprintf("%d kB", (n+999)/1000)
	}
	return fmt.Sprintf("%.0f MB", float64(n)/megabyte)
}
