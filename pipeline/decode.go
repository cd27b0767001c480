package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/tidwall/gjson"

	"plumbline/internal/openai"
)

// decode reads one of our own objects; param names it, or is "". Callers' own
// keys, such as an id, are let by, but not what looks like a misspelling of ours.
func decode(raw []byte, into any, param string) error {
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal(raw, into); errors.As(err, &mistyped) {
		param = strings.Trim(param+"."+mistyped.Field, ".")
		return openai.Invalid("invalid_value", param, "%s cannot be a JSON %s", param, mistyped.Value)
	} else if err != nil {
		return err
	}
	kind := reflect.TypeOf(into).Elem()
	if kind.Kind() != reflect.Struct {
		return nil
	}
	for key := range gjson.ParseBytes(raw).ForEach {
		if meant := misspelt(key.Str, kind); meant != "" {
			return openai.Invalid("invalid_value", param, "%s has an unknown field %q; did you mean %q?", cmp.Or(param, "the body"), key.Str, meant)
		}
	}
	return nil
}

// misspelt returns the field that an unknown key is a slip away from, or "".
func misspelt(key string, kind reflect.Type) (meant string) {
	for field := range kind.Fields() {
		name := field.Tag.Get("json")
		if name == key {
			return ""
		}
		slips := len(name) / 4
		if len(key) <= len(name)+slips && (levenshtein.Distance(key, name, nil) <= slips || sameLetters(key, name)) {
			meant = name
		}
	}
	return meant
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
