package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"plumbline/internal/textfile"
)

var (
	errNoCases = errors.New("the suite has no cases")
	errNotText = errors.New("not a text file")
)

// Load reads a suite of YAML, JSON or JSON Lines. validExact, if not nil, vets each exact criterion.
func Load(path string, validExact func(Exact) error) (*Suite, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := read(path, textfile.ToUTF8(raw), validExact)
	if err == nil && len(s.Cases) == 0 {
		return nil, fmt.Errorf("%s: %w", path, errNoCases)
	}
	return s, err
}

func read(path string, text []byte, validExact func(Exact) error) (*Suite, error) {
	root, _, err := parse(path, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &reader{path: path, validExact: validExact, files: map[string]string{}, budget: aliasBudget + len(text)}
	s := r.suite(value{root, ""})
	if len(r.problems) > 0 {
		return nil, errors.Join(r.problems...)
	}
	return s, nil
}

func (r *reader) suite(v value) *Suite {
	s := &Suite{Path: r.path}
	// A newer format is named before the keys that it may have brought.
	if format := child(v.Node, "format"); format != nil {
		r.integer(&s.Format)(value{format, "format"})
		if s.Format > Format {
			r.fail(value{format, "format"}, "%d is newer than this Plumbline reads (%d): upgrade it", s.Format, Format)
			return s
		}
	}
	var places []value
	r.mapping(v, fields{
		"format": func(value) {}, "name": r.text(&s.Name), "agent": r.text(&s.Agent),
		"floor":   func(v value) { s.Floor = r.floor(v) },
		"sources": list(r, &s.Sources, r.source),
		"cases":   list(r, &s.Cases, func(v value) Case { places = append(places, v); return r.oneCase(v) }),
	})
	lines := map[string]int{}
	for i := range s.Cases {
		c := &s.Cases[i]
		c.ID = cmp.Or(c.ID, fmt.Sprintf("case-%d", i+1))
		if line, taken := lines[c.ID]; taken {
			r.fail(places[i].at("id"), "%q is already the id of the case on line %d", c.ID, line)
		}
		if lines[c.ID] = places[i].Line; c.Sources == nil {
			c.Sources = slices.Clone(s.Sources)
		}
	}
	return s
}

func (r *reader) floor(v value) Floor {
	floor := Floor{}
	known := fields{Overall: r.share(floor, Overall)}
	if v.Kind == yaml.ScalarNode {
		known[Overall](v)
		return floor
	}
	for _, kind := range Kinds {
		known[string(kind)] = r.share(floor, string(kind))
	}
	r.mapping(v, known)
	return floor
}

// ParseKind reads a kind's name. "" is Ordinary.
func ParseKind(name string) (Kind, error) {
	var names []string
	for _, kind := range Kinds {
		if name == "" || strings.EqualFold(name, string(kind)) {
			return kind, nil
		}
		names = append(names, string(kind))
	}
	return "", fmt.Errorf("unknown kind %q; %s", name, suggest(name, names))
}

func (r *reader) oneCase(v value) (c Case) {
	var kind string
	before := len(r.problems)
	r.mapping(v, fields{
		"id": r.text(&c.ID), "kind": r.text(&kind), "question": r.text(&c.Question),
		"history": list(r, &c.History, r.turn), "sources": list(r, &c.Sources, r.source),
		"answer": func(v value) { c.Answer = new(string); r.text(c.Answer)(v) },
		"draft":  r.boolean(&c.Draft), "note": r.text(&c.Note),
		"expected": func(v value) { c.Expected = r.expected(v) },
	})
	if len(r.problems) == before && strings.TrimSpace(c.Question) == "" {
		r.fail(v.at("question"), "a case needs a question")
	}
	var err error
	if c.Kind, err = ParseKind(kind); err != nil {
		r.fail(v.at("kind"), "%v", err)
	} else if c.Expected.Handoff && c.Kind != Silent {
		r.fail(v.at("expected").at("handoff"), "only a case of kind silent is checked for a hand-off")
	}
	return c
}

func (r *reader) turn(v value) (t Turn) {
	r.mapping(v, fields{"role": r.text(&t.Role), "content": r.text(&t.Content)})
	if t.Role != "user" && t.Role != "assistant" {
		r.fail(v.at("role"), "must be user or assistant")
	}
	return t
}

func (r *reader) expected(v value) (e Expected) {
	taken := map[string]bool{}
	r.mapping(v, fields{
		"handoff": r.boolean(&e.Handoff),
		"facts":   list(r, &e.Facts, func(v value) (fact string) { r.text(&fact)(v); return fact }),
		"criteria": list(r, &e.Criteria, func(v value) Criterion {
			c := r.criterion(v)
			if c.ID = cmp.Or(c.ID, fmt.Sprintf("criterion-%d", len(e.Criteria)+1)); taken[c.ID] {
				r.fail(v.at("id"), "%q is already the id of a criterion of this case", c.ID)
			}
			taken[c.ID] = true
			return c
		}),
	})
	return e
}

func (r *reader) criterion(v value) (c Criterion) {
	before := len(r.problems)
	r.mapping(v, fields{
		"id": r.text(&c.ID), "match_criteria": r.text(&c.MatchCriteria), "is_negative": r.boolean(&c.IsNegative),
		"pass_score": r.integer(&c.PassScore), "exact": func(v value) { c.Exact = r.exact(v) },
	})
	switch {
	case len(r.problems) > before:
	case c.Exact == nil && strings.TrimSpace(c.MatchCriteria) == "":
		r.fail(v, "a criterion needs match_criteria or exact")
	case c.PassScore != 0 && (c.PassScore < 2 || c.PassScore > 5 || c.Exact != nil):
		r.fail(v.at("pass_score"), "must be from 2 to 5, on a criterion that is not exact")
	}
	return c
}

func (r *reader) exact(v value) *Exact {
	e, before := &Exact{}, len(r.problems)
	if v.Kind == yaml.ScalarNode {
		e.Check = v.Value
	} else {
		r.mapping(v, fields{"check": r.text(&e.Check), "text": r.text(&e.Text), "section": r.text(&e.Section), "about": r.text(&e.About)})
	}
	if r.validExact != nil && len(r.problems) == before {
		if err := r.validExact(*e); err != nil {
			r.fail(v, "%v", err)
		}
	}
	return e
}
