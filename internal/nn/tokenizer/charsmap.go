package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// wholeClusterBytes is the longest grapheme cluster that Hugging Face's
// tokenizers look up whole; longer ones go a character at a time.
const wholeClusterBytes = 5

// A charsMap is SentencePiece's normalization table: a double-array trie, in the
// layout of darts-clone, whose leaves point at NUL-terminated replacements.
type charsMap struct {
	units        []unit
	replacements string
}

type unit uint32

func (u unit) hasLeaf() bool  { return u>>8&1 == 1 }
func (u unit) value() uint32  { return uint32(u) &^ (1 << 31) }
func (u unit) label() uint32  { return uint32(u) & (1<<31 | 0xFF) }
func (u unit) offset() uint32 { return uint32(u) >> 10 << (u & (1 << 9) >> 6) }

func parseCharsMap(encoded string) (normalizer, error) {
	damaged := errors.New("the Precompiled normalizer's character map is damaged")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) < 4 {
		return nil, damaged
	}
	size, data := binary.LittleEndian.Uint32(data), data[4:]
	if size == 0 || size%4 != 0 || uint64(size) > uint64(len(data)) || !utf8.Valid(data[size:]) {
		return nil, damaged
	}
	m := &charsMap{units: make([]unit, size/4), replacements: string(data[size:])}
	for i := range m.units {
		m.units[i] = unit(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return m.normalize, nil
}

func (m *charsMap) normalize(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for clusters := graphemes.FromString(s); clusters.Next(); {
		m.writeCluster(&b, clusters.Value())
	}
	return b.String()
}

func (m *charsMap) writeCluster(b *strings.Builder, cluster string) {
	if len(cluster) <= wholeClusterBytes {
		if to, ok := m.lookup(cluster); ok {
			b.WriteString(to)
			return
		}
	}
	for i, r := range cluster {
		if to, ok := m.lookup(cluster[i : i+utf8.RuneLen(r)]); ok {
			b.WriteString(to)
		} else {
			b.WriteRune(r)
		}
	}
}

// lookup returns the replacement of the shortest prefix of s that has one.
func (m *charsMap) lookup(s string) (string, bool) {
	count := uint32(len(m.units))
	at := m.units[0].offset()
	for i := 0; i < len(s) && s[i] != 0; i++ {
		at ^= uint32(s[i])
		if at >= count || m.units[at].label() != uint32(s[i]) {
			break
		}
		u := m.units[at]
		at ^= u.offset()
		if u.hasLeaf() && at < count {
			return m.replacement(int(m.units[at].value()))
		}
	}
	return "", false
}

func (m *charsMap) replacement(start int) (string, bool) {
	if start >= len(m.replacements) || !utf8.RuneStart(m.replacements[start]) {
		return "", false
	}
	to, _, _ := strings.Cut(m.replacements[start:], "\x00")
	return to, true
}
