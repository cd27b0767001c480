package claims

import (
	"cmp"
	"strings"

	"plumbline/ground"
)

// AsOne takes a text as a single claim, however many sentences it has and
// whatever they look like.
func AsOne(text string) ground.Segment {
	one := ground.Segment{Kind: ground.Factual, Raw: text, Body: ground.Span{End: len(text)}}
	var texts, statements []string
	offset := 0
	for _, segment := range Split(text) {
		for _, marker := range segment.Markers {
			marker.Start, marker.End = marker.Start+offset, marker.End+offset
			one.Markers = append(one.Markers, marker)
		}
		offset += len(segment.Raw)
		if words := cmp.Or(segment.Text, strings.TrimSpace(segment.Raw)); words != "" {
			texts, statements = append(texts, words), append(statements, cmp.Or(segment.Statement, words))
		}
	}
	one.Text, one.Statement = strings.Join(texts, " "), strings.Join(statements, " ")
	return one
}
