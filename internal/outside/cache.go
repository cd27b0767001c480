package outside

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	cacheEntries = 10_000
	cacheBytes   = 16 << 20
	// cacheFor is short of for ever, since a name such as jev-latest moves to new models.
	cacheFor = time.Hour
)

// cache keeps the replies that were used most recently. It has no lock of its own.
type cache struct {
	entries *simplelru.LRU[digest, cached]
	bytes   int
}

type cached struct {
	reply []byte
	at    time.Time
}

func newCache() *cache {
	c := &cache{}
	// It fails only for a size below 1.
	c.entries, _ = simplelru.NewLRU(cacheEntries, func(_ digest, gone cached) { c.bytes -= len(gone.reply) })
	return c
}

func (c *cache) get(key digest) ([]byte, bool) {
	entry, ok := c.entries.Get(key)
	return entry.reply, ok && time.Since(entry.at) < cacheFor
}

func (c *cache) add(key digest, reply []byte) {
	c.entries.Remove(key)
	c.entries.Add(key, cached{reply, time.Now()})
	for c.bytes += len(reply); c.bytes > cacheBytes; {
		c.entries.RemoveOldest()
	}
}
