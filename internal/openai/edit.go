package openai

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// marshal encodes one of our own values, all of which can be encoded.
func marshal(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// setRaw returns document with one value replaced or added. Where the document's
// shape has no room for the path, it comes back unchanged.
func setRaw(document, path, raw string) string {
	if patched, err := sjson.SetRaw(document, path, raw); err == nil {
		return patched
	}
	return document
}

func set(document, path string, value any) string {
	return setRaw(document, path, string(marshal(value)))
}

func remove(document, path string) string {
	if patched, err := sjson.Delete(document, path); err == nil {
		return patched
	}
	return document
}

func rawArray(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func given(value gjson.Result) bool { return value.Type != gjson.Null }

// pick returns an object with only the named keys.
func pick(object gjson.Result, keys ...string) string {
	picked := "{}"
	for _, key := range keys {
		if value := object.Get(key); value.Exists() {
			picked = setRaw(picked, key, value.Raw)
		}
	}
	return picked
}
