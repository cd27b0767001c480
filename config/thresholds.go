package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func underAgent(path string) bool { return strings.HasPrefix(path, "agents.") }

// thresholdHome returns the platform's path for a threshold's key, or "" for any other key.
func thresholdHome(key string) string {
	checks := reflect.TypeFor[Checks]()
	for _, name := range slices.Sorted(maps.Keys(fieldsOf(checks))) {
		check := checks.Field(fieldsOf(checks)[name]).Type
		if check.Kind() != reflect.Struct {
			if name == key && check.Kind() != reflect.String {
				return "checks." + key
			}
			continue
		}
		if index, ok := fieldsOf(check)[key]; ok && key != "enabled" && check.Field(index).Type.Kind() != reflect.String {
			return "checks." + name + "." + key
		}
	}
	return ""
}

// misplacedThreshold explains a set of keys where an agent takes only a switch.
func misplacedThreshold(node *yaml.Node, path string) string {
	if node.Kind != yaml.MappingNode || !underAgent(path) || !strings.Contains(path, ".checks.") {
		return ""
	}
	hint := "; thresholds are platform-only"
	for pair := range slices.Chunk(node.Content, 2) {
		if thresholdHome(pair[0].Value) != "" {
			return fmt.Sprintf("%s: move %s (line %d) under the top-level checks", hint, pair[0].Value, pair[0].Line)
		}
	}
	return hint
}
