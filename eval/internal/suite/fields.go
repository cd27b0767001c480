package suite

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"
)

const (
	maxProblems = 20
	// aliasBudget is how many values aliases may add to a file.
	aliasBudget = 1 << 20
)

// reader fills a suite from a file's nodes, and notes each problem with its place.
type reader struct {
	path       string
	validExact func(Exact) error
	files      map[string]string
	budget     int
	problems   []error
}

// value is a node with the name of its field.
type value struct {
	*yaml.Node
	field string
}

// fields says what to do with each key that a mapping may have.
type fields map[string]func(value)

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// at is the place of a key, or else of the mapping that lacks it.
func (v value) at(key string) value {
	if node := child(v.Node, key); node != nil {
		v.Node = node
	}
	return v.under(key, v.Node)
}

func (v value) under(key string, node *yaml.Node) value {
	return value{resolved(node), strings.TrimPrefix(v.field+"."+key, ".")}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (r *reader) fail(v value, format string, args ...any) {
	if len(r.problems) < maxProblems {
		r.problems = append(r.problems, fmt.Errorf("%s:%d: %s", r.path, v.Line, strings.TrimPrefix(v.field+": ", ": ")+fmt.Sprintf(format, args...)))
	}
}

func (r *reader) enter(v value, kind yaml.Kind, want string) bool {
	if r.budget -= 1 + len(v.Content)/2; r.budget < 0 {
		r.fail(v, "aliases repeat too much of the file")
		return false
	}
	if v.Kind != kind {
		r.fail(v, "must be %s", want)
	}
	return v.Kind == kind
}

func (r *reader) mapping(v value, known fields) { r.merge(v, known, map[string]bool{}, 0) }

// merge reads a mapping's own keys, and then those that "<<" brings.
func (r *reader) merge(v value, known fields, set map[string]bool, depth int) {
	if !r.enter(v, yaml.MappingNode, "a mapping of keys to values") {
		return
	}
	own := map[string]bool{}
	for pair := range slices.Chunk(v.Content, 2) {
		key := pair[0].Value
		switch use, item := known[key], v.under(key, pair[1]); {
		case own[key]:
			r.fail(v.under(key, pair[0]), "is given twice")
		case key == "<<" || set[key]:
		case use == nil:
			r.fail(v.under(key, pair[0]), "unknown key; %s", suggest(key, slices.Sorted(maps.Keys(known))))
		case !isNull(item.Node):
			use(item)
		}
		own[key], set[key] = true, true
	}
	if base := child(v.Node, "<<"); base != nil {
		bases := []*yaml.Node{base}
		if base.Kind == yaml.SequenceNode {
			bases = base.Content
		}
		if depth > maxDepth {
			r.fail(v, "merges itself")
			return
		}
		for _, base := range bases {
			r.merge(value{resolved(base), v.field}, known, set, depth+1)
		}
	}
}

func list[T any](r *reader, into *[]T, read func(value) T) func(value) {
	return func(v value) {
		if !r.enter(v, yaml.SequenceNode, "a list") {
			return
		}
		*into = []T{}
		for i, node := range v.Content {
			*into = append(*into, read(value{resolved(node), fmt.Sprintf("%s[%d]", v.field, i)}))
		}
	}
}

// text keeps the spelling of a number or a date: version 1.10 is not 1.1.
func (r *reader) text(into *string) func(value) {
	return func(v value) {
		if r.enter(v, yaml.ScalarNode, `text (quote it if it holds ": " or starts with a bracket)`) {
			*into = v.Value
		}
	}
}

func (r *reader) boolean(into *bool) func(value) {
	return func(v value) {
		word := strings.ToLower(v.Value)
		if *into = word == "true" || word == "yes"; !*into && word != "false" && word != "no" {
			r.fail(v, "must be true or false")
		}
	}
}

func (r *reader) integer(into *int) func(value) {
	return func(v value) {
		var err error
		if *into, err = strconv.Atoi(strings.TrimSuffix(v.Value, ".0")); err != nil || *into < 0 {
			r.fail(v, "must be a whole number")
		}
	}
}

func (r *reader) share(floor Floor, key string) func(value) {
	return func(v value) {
		share, err := strconv.ParseFloat(v.Value, 64)
		if floor[key] = share; err != nil || !(share >= 0 && share <= 1) {
			r.fail(v, "must be a share from 0 to 1, such as 0.9")
		}
	}
}

func suggest(word string, known []string) string {
	best, least := "", 3
	for _, candidate := range known {
		if distance := levenshtein.Distance(strings.ToLower(word), candidate, nil); distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return "use one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}
