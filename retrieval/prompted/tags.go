package prompted

import (
	"html"
	"regexp"
	"strings"
)

var (
	sourceTag = regexp.MustCompile(`<(?:source(?:\s(?:"[^"<\n]*"|[^<>])*)?|/source|/context)>`)
	attribute = regexp.MustCompile(`([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))`)
)

// readTags reads Open WebUI's <source> elements, and returns the text around them.
func readTags(text string) (chunks []chunk, before, after string) {
	if !strings.Contains(text, "</source>") {
		return nil, "", ""
	}
	start, wrapped := contextStart(text)
	body := text[start:]
	var open []int
	first, end := 0, 0
	for _, at := range sourceTag.FindAllStringIndex(body, -1) {
		switch tag := body[at[0]:at[1]]; {
		case tag == "</context>":
			// What follows the context is the user's, whatever it looks like.
			if wrapped && open == nil {
				return chunks, "", body[at[1]:]
			}
		case tag != "</source>":
			// Outside a context, a tag that is never closed is an example.
			if open == nil || !wrapped && !strings.Contains(tag, "src=") {
				open = at
			}
		case open != nil:
			if wrapped || !showsExample(body[end:open[0]]) {
				chunks = append(chunks, element(body[open[0]:open[1]], body[open[1]:at[0]]))
			}
			if end == 0 {
				first = open[0]
			}
			open, end = nil, at[1]
		}
	}
	return chunks, withoutWrapper(body[:first]), withoutWrapper(body[end:])
}

// contextStart finds the first <context> that is no mere mention in the instructions.
func contextStart(text string) (offset int, found bool) {
	for {
		i := strings.Index(text[offset:], "<context>")
		if i < 0 {
			return 0, false
		}
		alone := offset+i == 0 || text[offset+i-1] == '\n'
		offset += i + len("<context>")
		rest := text[offset:]
		if alone || strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "<source") {
			return offset, true
		}
	}
}

func withoutWrapper(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "</sources>"), "<sources>")
}

func element(tag, content string) chunk {
	var c chunk
	for _, match := range attribute.FindAllStringSubmatch(tag, -1) {
		value := html.UnescapeString(match[2] + match[3] + match[4])
		if match[1] == "id" {
			c.id = value
		} else {
			c.describe(match[1], value)
		}
	}
	if _, id, rest, ok := between(content, "<source_id>", "</source_id>"); ok && c.id == "" {
		c.id, content = strings.TrimSpace(id), rest
	}
	if _, inner, _, ok := between(content, "<source_context>", "</source_context>"); ok {
		content = inner
	}
	c.text = content
	return c
}

// between cuts text at the first opening and the last closing after it.
func between(text, opening, closing string) (before, inner, after string, ok bool) {
	before, rest, _ := strings.Cut(text, opening)
	end := strings.LastIndex(rest, closing)
	if end < 0 {
		return "", "", "", false
	}
	return before, rest[:end], rest[end+len(closing):], true
}
