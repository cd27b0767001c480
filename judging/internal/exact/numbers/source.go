package numbers

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// source is a passage, read once for all the claims that cite it.
type source struct {
	mentions []*mention
	// units lists the units in which each stem stands.
	units map[string][]int
	count int
	// counted marks the units that have a figure.
	counted map[int]bool
	// labels holds the stems of the title and headings, which speak of every figure.
	labels []string
	// loose holds the numbers that are not figures here, though a claim may word them as one.
	loose   map[string]bool
	foreign func() bool
}

type sourceKey struct{ text, title, heading, section, version, effective string }

var recent = words.NewRecent(sourceKey.read)

func sourceOf(p *ground.Passage) *source {
	return sourceKey{p.Text, p.Title, p.Heading, p.Section, p.Version, p.Effective}.cached()
}

func (k sourceKey) cached() *source { return recent.Get(k, len(k.text)) }

func (k sourceKey) read() *source {
	const sample, bytesPerStem = 2000, 12
	s := &source{
		units: make(map[string][]int, min(len(k.text), sample)/bytesPerStem), counted: map[int]bool{}, loose: map[string]bool{},
		labels:  slices.Collect(maps.Keys(words.Stems(words.Split(k.title + " " + k.heading + " " + k.section)))),
		foreign: sync.OnceValue(func() bool { return words.Foreign(k.text[:min(len(k.text), sample)]) }),
	}
	records, unitOf := recordsOf(k.text), map[int]int{}
	for _, each := range words.PassageSentences(k.text) {
		unit := s.count
		if record := records.at(each.Start); record > 0 && !freeText(k.text, each) {
			if known, ok := unitOf[record]; ok {
				unit = known
			}
			unitOf[record] = unit
		}
		s.add(each.String(), unit)
	}
	for _, label := range []string{k.title, k.heading, k.section, k.version, k.effective} {
		if label != "" {
			s.add(label, s.count)
		}
	}
	return s
}

func (s *source) add(text string, unit int) {
	read := readSentence(text, figures.Find(text))
	read.unit, s.count = unit, max(s.count, unit+1)
	for i := range read.mentions {
		s.mentions, s.counted[unit] = append(s.mentions, &read.mentions[i]), true
	}
	for _, t := range read.tokens {
		if t.content {
			if in := s.units[t.stem]; len(in) == 0 || in[len(in)-1] != unit {
				s.units[t.stem] = append(in, unit)
			}
		}
		if !t.figure && isDigit(t.stem[0]) {
			s.loose[t.stem] = true
		}
	}
}

// freeText reports whether a sentence is prose within a JSON string, whose words do not name a record.
func freeText(text string, s words.Sentence) bool {
	return !strings.Contains(text[s.Start:s.End], `"`) && strings.HasSuffix(s.Lead, ":")
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// records says which JSON record each stretch of a text belongs to. A record is
// an object in a list or on a line of its own; a lone outer object is not one.
type records []stretch

type stretch struct{ start, record int }

func (r records) at(offset int) int {
	i, _ := slices.BinarySearchFunc(r, offset+1, func(s stretch, offset int) int { return s.start - offset })
	if i == 0 {
		return 0
	}
	return r[i-1].record
}

func recordsOf(text string) (found records) {
	body := strings.TrimLeft(text, "\uFEFF \t\r\n")
	if body == "" || body[0] != '{' && body[0] != '[' {
		return nil
	}
	type level struct {
		list   bool
		record int
	}
	open, quoted := []level{{list: strings.Contains(text, "}\n{") || strings.Contains(text, "}\r\n{")}}, false
	for at := 0; at < len(text); at++ {
		switch c, in := text[at], open[len(open)-1]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' && in.list:
			open, found = append(open, level{record: at + 1}), append(found, stretch{at, at + 1})
		case c == '{' || c == '[':
			open = append(open, level{c == '[', in.record})
		case (c == '}' || c == ']') && len(open) > 1:
			open = open[:len(open)-1]
			found = append(found, stretch{at, open[len(open)-1].record})
		}
	}
	return found
}
