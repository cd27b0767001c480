// Package rank orders passages by BM25 and by embeddings, in memory. It holds
// their terms and vectors, and none of their text.
package rank

import (
	"bytes"
	"fmt"
)

// A posting is a passage's slot above the eight bits of its term's count.
const (
	countBits = 8
	maxSlots  = 1 << (32 - countBits)
)

// Shard holds the passages of one folder. The zero value is empty. It may be
// searched concurrently, but not while it is changed, nor after Add has failed.
type Shard struct {
	slots    []slot
	postings map[string]*[]uint32
	files    map[int64]*file
	// live and length count the passages that are not removed, and their terms.
	live, length int
	width        int
}

type file struct {
	id         int64
	name       string
	first, end int
}

// slot is one passage. Its file is nil once it is removed.
type slot struct {
	file    *file
	codes   []byte
	scale   float32
	codeSum int32
	length  int32
}

// Add takes in the features of a file. The name orders passages of equal score.
func (s *Shard) Add(id int64, name string, data []byte) error {
	if s.files == nil {
		s.files, s.postings = map[int64]*file{}, map[string]*[]uint32{}
	}
	f := &file{id: id, name: name, first: len(s.slots)}
	for len(data) > 0 {
		r, rest, err := features(data).next()
		if err == nil {
			err = s.addPassage(f, r)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		data = rest
	}
	f.end = len(s.slots)
	s.files[id] = f
	return nil
}

func (s *Shard) addPassage(f *file, r record) error {
	if len(s.slots) == maxSlots {
		return fmt.Errorf("a folder can hold at most %d passages", maxSlots)
	}
	if s.width != 0 && s.width != len(r.codes) {
		return errWidth
	}
	s.width = len(r.codes)
	length := 0
	for terms := r.terms; len(terms) > 0; {
		if len(terms) < 2 || len(terms) < 2+int(terms[1]) {
			return errDamaged
		}
		count, term := terms[0], terms[2:2+int(terms[1])]
		list := s.postings[string(term)]
		if list == nil {
			list = new([]uint32)
			s.postings[string(term)] = list
		}
		*list = append(*list, uint32(len(s.slots))<<countBits|uint32(count))
		length += int(count)
		terms = terms[2+len(term):]
	}
	s.slots = append(s.slots, slot{file: f, codes: bytes.Clone(r.codes), scale: r.scale, codeSum: sum(r.codes), length: int32(length)})
	s.live++
	s.length += length
	return nil
}

// Keep removes every file but these.
func (s *Shard) Keep(ids map[int64]bool) {
	for id, f := range s.files {
		if ids[id] {
			continue
		}
		for i := f.first; i < f.end; i++ {
			s.live--
			s.length -= int(s.slots[i].length)
			s.slots[i] = slot{}
		}
		delete(s.files, id)
	}
}

// Files counts the files in the shard.
func (s *Shard) Files() int { return len(s.files) }

// Sparse reports whether removed passages outnumber the rest, so that a new shard would be worth its cost.
func (s *Shard) Sparse() bool { return len(s.slots) > 2*s.live }

// each calls visit for the passages that have term and are not removed.
func (s *Shard) each(term string, visit func(slot, count int)) {
	list := s.postings[term]
	if list == nil {
		return
	}
	whole := s.live == len(s.slots)
	for _, posting := range *list {
		if i := int(posting >> countBits); whole || s.slots[i].file != nil {
			visit(i, int(posting&(1<<countBits-1)))
		}
	}
}
