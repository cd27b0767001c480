package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNodes stops aliases that multiply each other.
const maxNodes = 1_000_000

// decoder fills a Config from YAML nodes. The library's own decoding knows
// neither variables nor suggestions, and stops keeping lines once it is done.
type decoder struct {
	*problems
	nodes int
}

type defaulter interface{ setDefaults() }

func (d *decoder) decode(node *yaml.Node, path string, into reflect.Value) {
	if d.nodes++; d.nodes > maxNodes {
		return
	}
	node = resolveAlias(node)
	if target, ok := into.Addr().Interface().(defaulter); ok {
		target.setDefaults()
	}
	if node.ShortTag() == "!!null" && into.Type() != reflect.TypeFor[Secret]() {
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(node, path, into.Elem())
	case reflect.Struct:
		d.decodeStruct(node, path, into)
	case reflect.Map:
		d.decodeMap(node, path, into)
	case reflect.Slice:
		d.decodeList(node, path, into)
	default:
		if err := decodeScalar(node, into); err != nil {
			d.add(path, "%v%s", err, misplacedThreshold(node, path))
		}
	}
}

func (d *decoder) decodeStruct(node *yaml.Node, path string, into reflect.Value) {
	fields := fieldsOf(into.Type())
	for _, entry := range d.entries(node, path) {
		index, known := fields[entry.key]
		switch {
		case known:
			d.decode(entry.value, entry.path, into.Field(index))
		case underAgent(path) && thresholdHome(entry.key) != "":
			d.add(entry.path, "thresholds are platform-only: set %s at the top level", thresholdHome(entry.key))
		default:
			d.add(entry.path, "unknown key; %s", suggest(entry.key, slices.Sorted(maps.Keys(fields))))
		}
	}
}

func (d *decoder) decodeMap(node *yaml.Node, path string, into reflect.Value) {
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for _, entry := range d.entries(node, path) {
		key := reflect.New(into.Type().Key()).Elem()
		if err := setString(entry.key, key); err != nil {
			d.add(entry.path, "%v", err)
			continue
		}
		value := reflect.New(into.Type().Elem()).Elem()
		if preset := into.MapIndex(key); preset.IsValid() {
			value.Set(preset)
		}
		d.decode(entry.value, entry.path, value)
		into.SetMapIndex(key, value)
	}
}

func (d *decoder) decodeList(node *yaml.Node, path string, into reflect.Value) {
	if node.Kind != yaml.SequenceNode {
		d.add(path, "must be a list; write it as [a, b], or with a dash before each item")
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		itemPath := fmt.Sprintf("%s[%d]", path, i)
		d.lines[itemPath] = item.Line
		d.decode(item, itemPath, into.Index(i))
	}
}

type entry struct {
	key, path string
	value     *yaml.Node
}

// entries lists a mapping's keys, with those that "<<" merges in, and notes their lines.
func (d *decoder) entries(node *yaml.Node, path string) []entry {
	if node.Kind != yaml.MappingNode {
		d.add(path, "must be a set of keys, written as {key: value} or indented below")
		return nil
	}
	var found []entry
	seen := map[string]*yaml.Node{}
	visited := map[*yaml.Node]bool{node: true}
	for mappings := []*yaml.Node{node}; len(mappings) > 0; mappings = mappings[1:] {
		mapping := mappings[0]
		for pair := range slices.Chunk(mapping.Content, 2) {
			key, value := pair[0], resolveAlias(pair[1])
			if key.ShortTag() == "!!merge" {
				mappings = append(mappings, mergedMappings(value, visited)...)
				continue
			}
			keyPath := strings.TrimPrefix(path+"."+key.Value, ".")
			if first := seen[key.Value]; first == nil {
				seen[key.Value], d.lines[keyPath] = key, key.Line
				found = append(found, entry{key.Value, keyPath, value})
			} else if mapping == node {
				d.lines[keyPath] = key.Line
				d.add(keyPath, "is already set on line %d; keep one of the two", first.Line)
			}
		}
	}
	return found
}

func mergedMappings(value *yaml.Node, visited map[*yaml.Node]bool) []*yaml.Node {
	candidates := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		candidates = value.Content
	}
	var mappings []*yaml.Node
	for _, candidate := range candidates {
		if candidate = resolveAlias(candidate); candidate.Kind == yaml.MappingNode && !visited[candidate] {
			visited[candidate] = true
			mappings = append(mappings, candidate)
		}
	}
	return mappings
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func fieldsOf(kind reflect.Type) map[string]int {
	fields := map[string]int{}
	for i := range kind.NumField() {
		if name := kind.Field(i).Tag.Get("yaml"); name != "" && name != "-" {
			fields[name] = i
		}
	}
	return fields
}
