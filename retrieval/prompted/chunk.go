package prompted

import (
	"cmp"
	"strconv"
	"strings"

	"plumbline/ground"
)

// maxNumber is the highest id that is taken for a source's number.
const maxNumber = 9999

// A chunk is one piece of retrieved text, under the app's id for it, if any.
type chunk struct {
	id, text string
	// about is nil until the app says something of the chunk, which keeps a flood of them small.
	about *ground.Passage
}

// describe records what the app says of a chunk, and reports whether it knows the key.
func (c *chunk) describe(key, value string) bool {
	if c.about == nil {
		c.about = new(ground.Passage)
	}
	p := c.about
	switch key {
	case "title", "document_title":
		p.Title = cmp.Or(p.Title, value)
	case "name", "source", "document", "file_name", "filename", "file_path":
		p.Document = cmp.Or(p.Document, value)
	case "url", "href", "link":
		if !isURL(value) {
			return false
		}
	case "page", "page_label":
		page, err := strconv.Atoi(value)
		p.Page = max(page, 0)
		return err == nil
	default:
		return false
	}
	if isURL(value) {
		p.URL = cmp.Or(p.URL, value)
	}
	return true
}

// isURL admits only web addresses, since readers are offered them as links.
func isURL(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) && !strings.ContainsAny(text, " \t\n")
}

// number is the number that an id stands for, or zero.
func number(id string) int {
	n, err := strconv.Atoi(id)
	if err != nil || n < 1 || n > maxNumber {
		return 0
	}
	return n
}

// heading is a chunk's passage without its text. An id that is no number is a name.
func (c *chunk) heading() (passage ground.Passage) {
	n := number(c.id)
	if n == 0 && c.id != "" && c.id != "0" {
		c.describe("name", c.id)
	}
	if c.about != nil {
		passage = *c.about
	}
	passage.N = n
	return passage
}

// join makes one passage of the chunks that share an id, and leaves out empty chunks.
func join(chunks []chunk) []ground.Passage {
	var passages []ground.Passage
	var texts [][]string
	places := map[string]int{}
	for _, c := range chunks {
		text := strings.TrimSpace(c.text)
		if text == "" {
			continue
		}
		passage := c.heading()
		if passage.N > 0 {
			c.id = strconv.Itoa(passage.N)
		}
		place, seen := places[c.id]
		if !seen || c.id == "" {
			place = len(passages)
			places[c.id] = place
			passages, texts = append(passages, passage), append(texts, nil)
		}
		if passages[place].Page != passage.Page {
			passages[place].Page = 0
		}
		texts[place] = append(texts[place], text)
	}
	for i := range passages {
		passages[i].Text = strings.Join(texts[i], "\n\n")
	}
	return passages
}
