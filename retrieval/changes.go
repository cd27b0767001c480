package retrieval

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"plumbline/retrieval/internal/store"
)

// clockGrain is the coarsest that file systems keep time. A file that is
// younger could change again and keep its time.
const clockGrain = 2 * time.Second

// rejection is why a file, as it then was, could not be parsed.
type rejection struct {
	stamp store.Stamp
	cause error
}

// rejectedBefore spares a file that has not changed from being parsed in vain at each Sync.
func (s *syncer) rejectedBefore(src *source, f file) error {
	key := [2]string{src.Path, f.name}
	stored, known := s.rejected.Load(key)
	if !known {
		return nil
	}
	before := stored.(rejection)
	stamp, same := s.compare(src, f, before.stamp)
	if !same {
		s.rejected.Delete(key)
		return nil
	}
	s.rejected.Store(key, rejection{stamp, before.cause})
	return before.cause
}

// compare reports whether f is as it was indexed, and if so gives its stamp
// now. It reads the file only where size and time cannot tell.
func (s *syncer) compare(src *source, f file, old store.Stamp) (store.Stamp, bool) {
	if old.Recipe != recipe || old.Size != f.info.Size() {
		return old, false
	}
	if old.Modified != 0 && old.Modified == f.info.ModTime().UnixNano() {
		return old, true
	}
	data, err := src.read(f)
	stamp := s.stamp(f, data)
	return stamp, err == nil && stamp.Hash == old.Hash
}

func (s *syncer) stamp(f file, data []byte) store.Stamp {
	hash := sha256.Sum256(data)
	stamp := store.Stamp{Recipe: recipe, Size: int64(len(data)), Hash: hex.EncodeToString(hash[:])}
	// Embedded files and reproducible builds have no time, or a fixed one near 1970.
	if modified := f.info.ModTime(); modified.Year() > 1980 && s.started.Sub(modified) > clockGrain {
		stamp.Modified = modified.UnixNano()
	}
	return stamp
}
