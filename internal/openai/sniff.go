package openai

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// sniffed is how much of a reply's start, and of what follows its last "usage", a Sniffer keeps.
const sniffed = 1024

var usageKey = []byte(`"usage":`)

// Sniffer finds a reply's model and usage in its bytes, streamed or not, without
// parsing or keeping it. Text cannot fool it: a quotation mark in a string is
// escaped. The zero value is ready.
type Sniffer struct {
	head []byte
	// edge is the end of the last read, where a key may have been cut in two.
	edge []byte
	// after follows the newest key; found is the last usage that was whole.
	after      []byte
	collecting bool
	found      *Usage
}

// Saw takes the reply's next bytes.
func (s *Sniffer) Saw(p []byte) {
	s.head = append(s.head, p[:min(len(p), sniffed-len(s.head))]...)
	carried := len(s.edge)
	s.edge = append(s.edge, p[:min(len(p), len(usageKey)-1)]...)
	if i := bytes.Index(s.edge, usageKey); i >= 0 && i < carried {
		s.restart()
		p = p[i+len(usageKey)-carried:]
		s.edge = s.edge[:0]
	} else {
		s.edge = s.edge[:carried]
	}
	s.edge = append(s.edge, p[max(len(p)-len(usageKey)+1, 0):]...)
	s.edge = append(s.edge[:0], s.edge[max(len(s.edge)-len(usageKey)+1, 0):]...)
	for more := true; more; {
		var before []byte
		before, p, more = bytes.Cut(p, usageKey)
		if s.collecting {
			s.after = append(s.after, before[:min(len(before), sniffed-len(s.after))]...)
		}
		if more {
			s.restart()
		}
	}
}

func (s *Sniffer) restart() {
	s.found = s.Usage()
	s.after, s.collecting = s.after[:0], true
}

// Usage returns the last token counts seen, or nil.
func (s *Sniffer) Usage() *Usage {
	if value := bytes.TrimSpace(s.after); bytes.HasPrefix(value, []byte("{")) && bytes.Contains(value, []byte("_tokens")) {
		return usageOf(gjson.ParseBytes(value))
	}
	return s.found
}

// Model returns the model that the reply names near its start, or "".
func (s *Sniffer) Model() string {
	_, value, _ := bytes.Cut(s.head, []byte(`"model":`))
	if parts := bytes.SplitN(value, []byte(`"`), 3); len(parts) == 3 { // Parsing copies, so leave out the rest.
		value = value[:len(value)-len(parts[2])]
	}
	return gjson.ParseBytes(value).Str
}
