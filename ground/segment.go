package ground

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// Without returns Raw and Body with no mark citing the sources that drop
// picks. Spacing stays clean, and a prose mark is reworded.
func (s Segment) Without(drop func(source int) bool) (string, Span) {
	r := rewrite{raw: s.Raw[:s.Body.End], from: s.Body.Start}
	for _, marker := range s.Markers {
		if marker.Start == marker.End || marker.Start < r.from || !slices.ContainsFunc(marker.Sources, drop) {
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(marker.Sources), drop)
		switch {
		case len(kept) > 0:
			r.narrow(marker, kept)
		case !marker.Prose:
			r.cut(marker.Span)
		case marker.Frame.Start < marker.Frame.End && marker.Frame.Start >= r.from:
			r.unframe(marker.Frame)
		default:
			r.anonymise(marker)
		}
	}
	if r.from == s.Body.Start {
		return s.Raw, s.Body
	}
	r.copyTo(s.Body.End)
	return s.Raw[:s.Body.Start] + string(r.body) + s.Raw[s.Body.End:], Span{s.Body.Start, s.Body.Start + len(r.body)}
}

// rewrite builds a sentence anew from left to right.
type rewrite struct {
	raw  string
	from int // raw is dealt with up to here
	body []byte
}

func (r *rewrite) copyTo(end int) {
	r.body = append(r.body, r.raw[r.from:end]...)
	r.from = end
}

func (r *rewrite) endsWith(suffix string) bool {
	return len(r.body) >= len(suffix) && string(r.body[len(r.body)-len(suffix):]) == suffix
}

// trim takes space and the runes of also off the end.
func (r *rewrite) trim(also string) {
	for len(r.body) > 0 {
		last, size := utf8.DecodeLastRune(r.body)
		if !unicode.IsSpace(last) && !strings.ContainsRune(also, last) {
			break
		}
		r.body = r.body[:len(r.body)-size]
	}
}

var wrappers = [][2]string{{"**", "**"}, {"__", "__"}, {"*", "*"}, {"_", "_"}, {"(", ")"}, {"<sup>", "</sup>"}, {"^", "^"}}

// cut removes a mark with what served only it: a comma, brackets, emphasis, space.
func (r *rewrite) cut(mark Span) {
	r.copyTo(mark.Start)
	r.from = mark.End
	if rest := strings.TrimLeft(r.raw[r.from:], ",; "); startsWithMark(rest) {
		r.from = len(r.raw) - len(rest) // the next mark takes this one's place
		return
	}
	if r.endsWith("], ") || r.endsWith("],") || r.endsWith("]; ") {
		r.trim(",;")
	}
	for _, pair := range wrappers {
		if r.endsWith(pair[0]) && strings.HasPrefix(r.raw[r.from:], pair[1]) {
			r.body = r.body[:len(r.body)-len(pair[0])]
			r.from += len(pair[1])
		}
	}
	if len(r.body) == 0 || r.endsWith(" **") || r.endsWith("(") || len(r.body) == 2 && r.endsWith("**") {
		r.from = len(r.raw) - len(strings.TrimLeft(r.raw[r.from:], " :"))
		return
	}
	r.closeGap()
}

// closeGap joins the words on both sides of a cut.
func (r *rewrite) closeGap() {
	rest := r.raw[r.from:]
	next, _ := utf8.DecodeRuneInString(rest)
	if unicode.IsLetter(next) || unicode.IsDigit(next) || strings.ContainsRune("[［【(`|", next) {
		return
	}
	r.trim("")
	if (rest == "" || rest == ".") && slices.ContainsFunc([]string{"\n>", "—", "–", " -"}, r.endsWith) {
		r.trim(">—–-") // the mark had a line or a dash of its own
	}
	if next == '.' && (r.endsWith(".") || r.endsWith(`."`) || r.endsWith(".”")) && !strings.HasPrefix(rest, "..") {
		r.from++
	}
	if next == '.' || next == ',' {
		r.trim(",")
	}
}

func startsWithMark(text string) bool {
	number, ok := strings.CutPrefix(strings.TrimPrefix(text, `\`), "[")
	return ok && number != "" && '0' <= number[0] && number[0] <= '9'
}

// unframe removes an attribution, and hands its capital to the next word.
func (r *rewrite) unframe(frame Span) {
	r.copyTo(frame.Start)
	r.from = frame.End
	if !r.atStart() {
		return
	}
	word, _, _ := strings.Cut(r.raw[r.from:], " ")
	if first, size := utf8.DecodeRuneInString(word); unicode.IsLower(first) && word == strings.ToLower(word) && !strings.Contains(word, "/") {
		r.body = utf8.AppendRune(r.body, unicode.ToUpper(first))
		r.from += size
	}
}

func (r *rewrite) atStart() bool {
	return len(r.body) <= len("***") && strings.Trim(string(r.body), "*_") == ""
}

// anonymise names no source where the grammar needs one.
func (r *rewrite) anonymise(marker Marker) {
	r.copyTo(marker.Start)
	r.from = marker.End
	name := "one account"
	if len(marker.Sources) > 1 {
		name = "some accounts"
	}
	if r.atStart() {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	r.body = append(r.body, name...)
}

// narrow rewrites a mark to cite only kept.
func (r *rewrite) narrow(marker Marker, kept []int) {
	r.copyTo(marker.Start)
	r.from = marker.End
	numbers := make([]string, len(kept))
	for i, n := range kept {
		numbers[i] = strconv.Itoa(n)
	}
	noun, _, _ := strings.Cut(r.raw[marker.Start:marker.End], " ")
	if first, _ := utf8.DecodeRuneInString(noun); !unicode.IsLetter(first) {
		r.body = append(r.body, "["+strings.Join(numbers, "][")+"]"...)
		return
	}
	if len(kept) > 1 {
		r.body = append(r.body, noun+" "+strings.Join(numbers, " and ")...)
		return
	}
	r.body = append(r.body, strings.TrimSuffix(noun, "s")+" "+numbers[0]...)
	for _, verb := range []string{"say", "state", "mention", "note", "explain", "indicate", "show", "suggest", "report", "describe", "provide"} {
		for _, plural := range []string{" " + verb + " ", " both " + verb + " "} {
			if strings.HasPrefix(r.raw[r.from:], plural) {
				r.body = append(r.body, " "+verb+"s"...)
				r.from += len(plural) - 1
				return
			}
		}
	}
}
