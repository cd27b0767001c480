package ground

// Span is a half-open range of bytes.
type Span struct{ Start, End int }

// SegmentKind says what a piece of an answer is.
type SegmentKind int

// The kinds of segment. Only Factual ones are checked.
const (
	// Framing is a heading, code, a question, a greeting, a lead-in, a source list or blank space.
	Framing SegmentKind = iota
	// Factual is a sentence, list item or table row that states something.
	Factual
	// Admission says that the sources are silent.
	Admission
	// Thinking is reasoning between think tags, the tags included.
	Thinking
)

// Segment is a piece of an answer. An answer's segments, joined, give back
// the answer byte for byte, however it was cut into deltas.
type Segment struct {
	Kind SegmentKind
	Raw  string
	// Body is the sentence within Raw, its markers included, without bullet or outer space.
	Body Span
	// Text is the sentence without its markers.
	Text string
	// Statement is what a judge reads: Text as plain prose, with the lead-in of
	// its list or the headers of its table.
	Statement string
	Markers   []Marker
	// EndsThinking marks a closing think tag that had no opening one: every
	// earlier segment was reasoning, whatever its Kind said.
	EndsThinking bool
}

// Marker is one citation mark, such as "[1, 2]" or "(Source 2)".
type Marker struct {
	// Span lies within the segment's Raw.
	Span
	Sources []int
	// Prose marks one that is part of the sentence's grammar: "Passage 2 says".
	Prose bool
}
