package ground

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
