// Package rank orders passages by BM25 and by embeddings, in memory. It holds
// their terms and vectors, and none of their text.
package rank

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// A posting has 32 bits of a term's hash, 24 of a passage's slot and 8 of a
// count. Twelve more bits of the hash choose its bucket. A list for each term
// would be quicker to search, but its scattered writes make loading slow.
const (
	buckets   = 1 << 12
	countBits = 8
	countMask = 1<<countBits - 1
	tagMask   = 0xffffffff_00000000
	maxSlots  = 1 << (32 - countBits)
)

// Shard holds the passages of one folder. The zero value is empty. It may be
// searched concurrently, but not while it is changed, nor after Add has failed.
type Shard struct {
	slots    []slot
	postings [][]uint64
	files    map[int64]*file
	// live and length count the passages that are not removed, and their terms.
	live, length int
	width        int
	// hidden marks the slots that a shard from Without leaves out; it is nil in any other.
	hidden []bool
}

type file struct {
	id         int64
	name       string
	first, end int
	length     int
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
		s.files, s.postings = map[int64]*file{}, make([][]uint64, buckets)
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
	for terms := r.terms; len(terms) > 0; terms = terms[8:] {
		term := binary.LittleEndian.Uint64(terms)
		list := s.bucket(term)
		*list = append(*list, term&(tagMask|countMask)|uint64(len(s.slots))<<countBits)
		length += int(term & countMask)
	}
	s.slots = append(s.slots, slot{file: f, codes: bytes.Clone(r.codes), scale: r.scale, codeSum: sum(r.codes), length: int32(length)})
	s.live++
	s.length += length
	f.length += length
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

// Without returns the shard as it would be without some distinct files. The
// result is only to be searched, and only until s is changed.
func (s *Shard) Without(ids []int64) *Shard {
	if len(ids) == 0 {
		return s
	}
	rest := *s
	rest.hidden = make([]bool, len(s.slots))
	for _, id := range ids {
		if f := s.files[id]; f != nil {
			rest.live, rest.length = rest.live-(f.end-f.first), rest.length-f.length
			for i := f.first; i < f.end; i++ {
				rest.hidden[i] = true
			}
		}
	}
	return &rest
}

func (s *Shard) holds(slot int) bool {
	return (s.hidden == nil || !s.hidden[slot]) && s.slots[slot].file != nil
}

// Files counts the files in the shard.
func (s *Shard) Files() int { return len(s.files) }

// Sparse reports whether removed passages outnumber the rest, so that a new shard would be worth its cost.
func (s *Shard) Sparse() bool { return len(s.slots) > 2*s.live }

func (s *Shard) bucket(hash uint64) *[]uint64 { return &s.postings[hash>>countBits%buckets] }

// each calls visit for the passages that have term and are not removed.
func (s *Shard) each(term string, visit func(slot, count int)) {
	if s.live == 0 {
		return
	}
	h, whole := hash(term), s.live == len(s.slots)
	for _, posting := range *s.bucket(h) {
		if i := int(uint32(posting) >> countBits); (posting^h)&tagMask == 0 && (whole || s.holds(i)) {
			visit(i, int(posting&countMask))
		}
	}
}
