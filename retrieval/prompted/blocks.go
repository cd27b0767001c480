package prompted

import (
	"regexp"
	"strings"
)

var (
	headerLine   = regexp.MustCompile(`^ {0,8}(?:\[(\d{1,4})\](?::|\s|$)|(?:Source|Document|Passage) \[?(\d{1,4})\]?:|\[(?:Source|Document) (\d{1,4})\]:?)`)
	metadataLine = regexp.MustCompile(`^([a-z][a-z0-9_]*|URL|Title|Source): (.*)$`)
)

// A header is the "[1]" or "Source 1:" that starts a block.
type header struct {
	start, end int
	id         string
}

// findHeaders returns those in the style of the first, so that a source's own
// footnotes do not split it.
func findHeaders(text string) (headers []header) {
	style := 0
	for offset, line := range lines(text) {
		match := headerLine.FindStringSubmatch(line[:min(len(line), longestLabel)])
		for group := 1; group < len(match); group++ {
			if match[group] != "" && (style == 0 || style == group) {
				style = group
				headers = append(headers, header{offset, offset + len(match[0]), match[group]})
			}
		}
	}
	return headers
}

// skipExample drops the blocks of an example, which ends at a line that introduces
// something else, or where the numbers start again.
func skipExample(text string, headers []header) []header {
	if len(headers) == 0 || !showsExample(text[:headers[0].start]) {
		return headers
	}
	for i := 1; i < len(headers); i++ {
		_, line := cutLast(text[headers[i-1].end:headers[i].start], "\n")
		if number(headers[i].id) <= number(headers[i-1].id) || strings.HasSuffix(line, ":") {
			return headers[i:]
		}
	}
	return nil
}

// isBibliography tells a retrieved paper's reference list from an app's numbered sources.
func isBibliography(before string, first header) bool {
	if strings.TrimSpace(before) == "" || mentions(before, "cite ", "citing ", "citation") {
		return false
	}
	_, line := cutLast(before, "\n")
	if strings.HasSuffix(line, ":") {
		return false
	}
	heading := strings.ToLower(strings.Trim(line, "#* "))
	return number(first.id) > 1 || heading == "references" || heading == "bibliography"
}

// readBlocks returns the numbered blocks of a text, and what comes before them.
func readBlocks(text string) (chunks []chunk, before string) {
	headers := skipExample(text, findHeaders(text))
	if len(headers) == 0 || isBibliography(text[:headers[0].start], headers[0]) {
		return nil, text
	}
	before, metadata := cutMetadata(text[:headers[0].start])
	// LlamaIndex puts each source's metadata above its header.
	above := metadata != ""
	chunks = make([]chunk, 0, len(headers))
	for i, h := range headers {
		body, next := text[h.end:], ""
		if i+1 < len(headers) {
			body = text[h.end:headers[i+1].start]
			if above {
				body, next = cutMetadata(body)
			}
		}
		chunks = append(chunks, block(h.id, metadata+"\n"+strings.TrimSpace(body)))
		metadata = next
	}
	return chunks, before
}

// cutMetadata splits off a last paragraph that has only "key: value" lines.
func cutMetadata(text string) (rest, metadata string) {
	rest, metadata = cutLast(text, "\n\n")
	for line := range strings.SplitSeq(metadata, "\n") {
		if !metadataLine.MatchString(line) {
			return text, ""
		}
	}
	return rest, metadata
}

// block reads the leading "key: value" lines of a body. Those it does not know stay text.
func block(id, body string) chunk {
	c := chunk{id: id}
	var text strings.Builder
	body = strings.TrimSpace(body)
	for offset, line := range lines(body) {
		match := metadataLine.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil || offset+len(line) == len(body) {
			text.WriteString(body[offset:])
			break
		}
		if !c.describe(strings.ToLower(match[1]), match[2]) {
			text.WriteString(line)
		}
	}
	c.text = text.String()
	if rest, line := cutLast(c.text, "\n"); isFence(line) {
		c.text = rest
	}
	return c
}
