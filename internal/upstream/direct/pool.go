package direct

import (
	"slices"
	"sync"
	"time"
)

// pool holds idle connections, oldest first.
type pool struct {
	most    int
	timeout time.Duration

	mu    sync.Mutex
	conns []idleConn
	// sweeper is nil unless a sweep is due.
	sweeper *time.Timer
}

type idleConn struct {
	*conn
	since time.Time
}

// take returns the newest connection, or nil.
func (p *pool) take() *conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.conns) - 1
	if last < 0 {
		return nil
	}
	c := p.conns[last].conn
	p.conns = slices.Delete(p.conns, last, last+1)
	return c
}

func (p *pool) put(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.conns) >= p.most {
		_ = c.Close()
		return
	}
	p.conns = append(p.conns, idleConn{c, time.Now()})
	if p.sweeper == nil {
		p.sweeper = time.AfterFunc(p.timeout, p.sweep)
	}
}

func (p *pool) sweep() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeOlder(p.timeout)
	if p.sweeper = nil; len(p.conns) > 0 {
		p.sweeper = time.AfterFunc(p.timeout-time.Since(p.conns[0].since), p.sweep)
	}
}

func (p *pool) closeAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeOlder(0)
}

func (p *pool) closeOlder(age time.Duration) {
	p.conns = slices.DeleteFunc(p.conns, func(c idleConn) bool {
		old := time.Since(c.since) >= age
		if old {
			_ = c.Close()
		}
		return old
	})
}
