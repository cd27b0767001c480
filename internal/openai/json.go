package openai

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxDepth is how deep JSON may nest.
const MaxDepth = 128

// Validate accepts one JSON object with no key twice. Parsers disagree on which
// of two keys counts, so we might check one while the upstream used the other.
func Validate(body []byte) error {
	if err := scanStructure(body); err != nil {
		return err
	}
	if !gjson.ValidBytes(body) {
		var syntax *json.SyntaxError
		if errors.As(json.Unmarshal(body, new(json.RawMessage)), &syntax) {
			return Invalid("malformed_json", "", "the body is not valid JSON: %v (at byte %d)", syntax, syntax.Offset)
		}
		return Invalid("malformed_json", "", "the body is not valid JSON")
	}
	if bytes.TrimSpace(body)[0] != '{' {
		return Invalid("malformed_json", "", "the body must be a JSON object")
	}
	return nil
}

// scanStructure finds duplicate keys and deep nesting in one pass, without
// recursion. It leaves other faults of syntax to the validator.
func scanStructure(body []byte) error {
	keys, starts := make([][]byte, 0, 32), make([]int, 0, 8)
	var last []byte
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '"':
			end := stringEnd(body, i)
			last, i = body[i:end], end-1
		case ':':
			keys = append(keys, unquoteKey(last))
			last = nil
		case '{', '[':
			if starts = append(starts, len(keys)); len(starts) > MaxDepth {
				return Invalid("nesting_too_deep", "", "the JSON nests deeper than the limit of %d levels", MaxDepth)
			}
		case '}', ']':
			if len(starts) == 0 {
				return nil
			}
			start := starts[len(starts)-1]
			if key := duplicate(keys[start:]); key != nil {
				return Invalid("duplicate_key", Excerpt(string(key)), "the JSON has a duplicate key %q", Excerpt(string(key)))
			}
			keys, starts = keys[:start], starts[:len(starts)-1]
		}
	}
	return nil
}

// stringEnd returns the offset just past the string that opens at start.
func stringEnd(body []byte, start int) int {
	for from := start + 1; ; {
		next := bytes.IndexByte(body[from:], '"')
		if next < 0 {
			return len(body)
		}
		before := body[from : from+next]
		from += next + 1
		if backslashes := len(before) - len(bytes.TrimRight(before, `\`)); backslashes%2 == 0 {
			return from
		}
	}
}

func unquoteKey(quoted []byte) []byte {
	switch {
	case len(quoted) < 2:
		return nil
	case bytes.IndexByte(quoted, '\\') >= 0:
		return []byte(gjson.ParseBytes(quoted).Str)
	default:
		return quoted[1 : len(quoted)-1]
	}
}

func duplicate(keys [][]byte) []byte {
	slices.SortFunc(keys, bytes.Compare)
	for i := 1; i < len(keys); i++ {
		if bytes.Equal(keys[i-1], keys[i]) {
			return keys[i]
		}
	}
	return nil
}

// member is a key of an object, and where its value goes.
type member struct {
	name string
	into *gjson.Result
}

// members reads the wanted keys of an object. It rejects their variants in
// case, which servers written in Go would accept while we overlooked them.
func members(object gjson.Result, wanted []member) (err error) {
	object.ForEach(func(key, value gjson.Result) bool {
		for _, m := range wanted {
			if m.name == key.Str {
				*m.into = value
				break
			}
			if strings.EqualFold(m.name, key.Str) {
				// The copy keeps every caller's values off the heap.
				err = Invalid("duplicate_key", key.Str, "the key %q is a duplicate or variant in case of %q", key.Str, strings.Clone(m.name))
			}
		}
		return err == nil
	})
	return err
}
