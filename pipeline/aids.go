package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging/claims"
)

// sourceListHeading starts our source list. An earlier answer is cut there before it goes upstream again.
const sourceListHeading = "\n\n**Sources**\n"

var inlineMarks = map[ground.Verdict]string{
	ground.NotSupported: " ⚠️ (not supported)",
	ground.Uncited:      " ⚠️ (no source)",
	ground.Unchecked:    " ⚠️ (not checked)",
}

// marked returns a segment with its claim's verdict written after it, unless that is supported.
func marked(segment ground.Segment, claim ground.Claim) ground.Segment {
	mark := inlineMarks[claim.Verdict]
	if segment.Kind != ground.Factual || mark == "" {
		return segment
	}
	at := len(strings.TrimRight(segment.Raw[:segment.Body.End], "| "))
	segment.Raw, segment.Markers = segment.Raw[:at]+mark+segment.Raw[at:], slices.Clone(segment.Markers)
	segment.Body.End += len(mark)
	for i, marker := range segment.Markers {
		if marker.Start > at {
			segment.Markers[i].Start, segment.Markers[i].End = marker.Start+len(mark), marker.End+len(mark)
		}
	}
	return segment
}

// withoutAids takes our marks and source list out of an earlier answer.
func withoutAids(answer string) string {
	if i := strings.LastIndex(answer, sourceListHeading); i >= 0 {
		answer = answer[:i]
	}
	for _, mark := range inlineMarks {
		answer = strings.ReplaceAll(answer, mark, "")
	}
	return answer
}

// withoutMarkers leaves an answer in JSON alone: its [1] is a list.
func withoutMarkers(answer string) string {
	if json.Valid([]byte(answer)) {
		return answer
	}
	return claims.StripMarkers(withoutAids(answer))
}

// mention is a marker in the text that the client gets, in code points.
type mention struct {
	source     ground.Passage
	start, end int
}

func mentions(text string, sources []ground.Passage) (found []mention) {
	byNumber := map[int]ground.Passage{}
	for _, source := range sources {
		byNumber[source.N] = source
	}
	offset := 0
	for _, segment := range claims.Split(text) {
		for _, marker := range segment.Markers {
			start := offset + utf8.RuneCountInString(segment.Raw[:marker.Start])
			for _, n := range marker.Sources {
				if source, known := byNumber[n]; known && marker.End > marker.Start && segment.Kind != ground.Thinking {
					found = append(found, mention{source, start, start + utf8.RuneCountInString(segment.Raw[marker.Start:marker.End])})
				}
			}
		}
		offset += utf8.RuneCountInString(segment.Raw)
	}
	return found
}

// link returns a source's address if a reader can safely follow it, or "".
func link(source ground.Passage) string {
	address, err := url.Parse(source.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return address.String()
}

// aidReader adds the annotations and the source list, and returns the text that it appended.
func (t *turn) aidReader(answer *Answer) (appended string) {
	sources := answer.Result.Sources
	hasLinks := slices.ContainsFunc(sources, func(p ground.Passage) bool { return p.URL != "" })
	if t.request.WantsJSON || !hasLinks && !t.agent.SourceList {
		return ""
	}
	cited := map[int]ground.Passage{}
	for _, m := range mentions(answer.Text, sources) {
		cited[m.source.N] = m.source
		if address := link(m.source); address != "" {
			answer.annotations = append(answer.annotations, openai.Annotation{URL: address, Title: t.titleOf(m.source), Start: m.start, End: m.end})
		}
	}
	if !t.agent.SourceList || len(cited) == 0 {
		return ""
	}
	appended = sourceListHeading
	for _, n := range slices.Sorted(maps.Keys(cited)) {
		appended += t.listEntry(cited[n])
	}
	answer.Text += appended
	return appended
}

// titleOf shows the public no path.
func (t *turn) titleOf(source ground.Passage) string {
	title := source.Title
	if !t.public() {
		title = cmp.Or(title, source.Document)
	}
	return cmp.Or(title, link(source), fmt.Sprintf("Source %d", source.N))
}

var (
	markdownEscaper = strings.NewReplacer(
		`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "*", `\*`, "_", `\_`, "`", "\\`", "&", `\&`, "\n", " ", "\r", " ")
	linkEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `"`, "%22", `\`, "%5C")
)

func (t *turn) listEntry(source ground.Passage) string {
	entry := markdownEscaper.Replace(t.titleOf(source))
	if address := link(source); address != "" {
		entry = fmt.Sprintf("[%s](%s)", entry, linkEscaper.Replace(address))
	}
	if source.Section != "" {
		entry += ", " + markdownEscaper.Replace(source.Section)
	}
	if source.Page > 0 {
		entry += fmt.Sprintf(", p. %d", source.Page)
	}
	return fmt.Sprintf("\n- [%d] %s", source.N, entry)
}
