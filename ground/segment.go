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

// Block is the Markdown structure in which a segment stands.
type Block int

// The blocks.
const (
	InParagraph Block = iota
	InList
	InQuote
	InHeading
	InTableHead // the header row, or the dashes under it
	InTableRow
	InCode
	InSourceList
	InSpace // a blank line
	InRule  // a thematic break, or the line under a heading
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
	// its list or quotation, or the headers of its table. Its quotation marks are paired.
	Statement string
	Markers   []Marker
	// EndsThinking marks a closing think tag that had no opening one: every
	// earlier segment was reasoning, whatever its Kind said.
	EndsThinking bool
	Block        Block
	// Depth is a heading's level; in a list it is positive and grows with the indent.
	Depth int
	// LeadIn marks a sentence that introduces what follows it.
	LeadIn bool
	// Admits marks a Factual sentence that also says that the sources are silent.
	Admits bool
}

// Marker is one citation mark, such as "[1, 2]" or "(Source 2)".
type Marker struct {
	// Span lies within the segment's Raw. It is empty for a mark that a list
	// item or table row inherits from its lead-in or header.
	Span
	Sources []int
	// Prose marks one that is part of the sentence's grammar: "Passage 2 says".
	Prose bool
	// Frame holds a prose mark and the words that can go with it, such as
	// "According to source 3, ". It is empty if the sentence needs them.
	Frame Span
}
