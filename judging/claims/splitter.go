// Package claims splits an answer, whole or as it streams, into the claims
// that must be checked and the framing around them.
package claims

import (
	"strings"

	"plumbline/ground"
)

// Splitter cuts a streamed answer into segments. They tile the answer, and do
// not depend on how it was cut into deltas. The zero value is ready; it is
// not safe for concurrent use.
type Splitter struct {
	pending strings.Builder
	cutter  cutter
	reader  reader
}

// Write takes the next delta, which may end inside a rune, and returns the
// segments that no later text can change.
func (s *Splitter) Write(delta string) []ground.Segment {
	s.pending.WriteString(delta)
	return s.drain(false)
}

// Close returns the remaining segments, and readies s for another answer.
func (s *Splitter) Close() []ground.Segment {
	segments := s.drain(true)
	*s = Splitter{}
	return segments
}

func (s *Splitter) drain(final bool) []ground.Segment {
	var segments []ground.Segment
	text := s.pending.String()
	for text != "" {
		next, ok := s.cutter.next(text, final)
		if !ok {
			break
		}
		segments = append(segments, s.reader.read(next))
		text = text[len(next.raw):]
	}
	if len(segments) > 0 {
		s.pending.Reset()
		s.pending.WriteString(text)
	}
	return segments
}

// Split returns the segments of a whole answer.
func Split(answer string) []ground.Segment {
	var s Splitter
	s.pending.WriteString(answer)
	return s.Close()
}

// StripMarkers returns an earlier answer without its citation marks and lists
// of sources, whose numbers mean nothing in a later turn. Code and links in
// the answer stay byte for byte.
func StripMarkers(text string) string {
	var out strings.Builder
	afterList := false
	for _, segment := range Split(text) {
		if segment.Block == ground.InSourceList || afterList && segment.Block == ground.InSpace {
			afterList = true
			continue
		}
		afterList = false
		raw, _ := segment.Without(everySource)
		out.WriteString(raw)
	}
	if afterList {
		return strings.TrimRightFunc(out.String(), isWhite)
	}
	return out.String()
}

func everySource(int) bool { return true }
