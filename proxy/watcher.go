package proxy

import (
	"errors"
	"os"
	"sync"
	"time"
)

// watchWithin is how long a request may run unwatched, which spares quick ones the cost.
const watchWithin = 20 * time.Millisecond

// watcher is a connection's state between watch and its stop.
type watcher struct {
	mu sync.Mutex
	// gone is nil between requests.
	gone func()
	// due is set while a look is scheduled. Requests share it: a timer for each would wake a thread.
	due bool
	// reading is closed when the watcher's read has returned, and nil if there is none.
	reading chan struct{}
}

// watch calls gone if the client leaves before unwatch is called. Nothing else may
// read from the connection until unwatch has returned.
func (c *watchedConn) watch(gone func()) {
	if c.hasSaved {
		return
	}
	w := &c.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.gone = gone; !w.due {
		w.due = true
		time.AfterFunc(watchWithin, c.look)
	}
}

func (c *watchedConn) look() {
	w := &c.watcher
	w.mu.Lock()
	gone := w.gone
	if w.due = false; gone == nil {
		w.mu.Unlock()
		return
	}
	w.reading = make(chan struct{})
	defer close(w.reading)
	_ = c.SetReadDeadline(time.Time{}) // A closed connection fails the read below too.
	w.mu.Unlock()

	n, err := c.Conn.Read(c.saved[:])
	if c.hasSaved = n > 0; err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		gone()
	}
}

func (c *watchedConn) unwatch() {
	w := &c.watcher
	w.mu.Lock()
	reading := w.reading
	w.gone, w.reading = nil, nil
	w.mu.Unlock()
	if reading != nil {
		_ = c.SetReadDeadline(time.Unix(1, 0))
		<-reading
		_ = c.SetReadDeadline(time.Time{})
	}
}
