package prompted

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// readDocuments reads a list of strings, vLLM's {title, text} and Cohere's {id, data}.
func readDocuments(raw string) ([]chunk, error) {
	if raw = strings.TrimSpace(raw); raw == "" || raw == "null" {
		return nil, nil
	}
	if !json.Valid([]byte(raw)) {
		return nil, errors.New("documents is not valid JSON")
	}
	list := gjson.Parse(raw)
	if !list.IsArray() {
		return nil, errors.New("documents must be a list of strings or objects")
	}
	var chunks []chunk
	for i, item := range list.Array() {
		document, err := readDocument(item)
		if err != nil {
			return nil, fmt.Errorf("documents[%d] %w", i, err)
		}
		chunks = append(chunks, document)
	}
	return chunks, nil
}

func readDocument(item gjson.Result) (chunk, error) {
	var document chunk
	var lines []string
	switch {
	case item.Type == gjson.String:
		lines = []string{item.Str}
	case item.IsObject():
		var err error
		if lines, err = readFields(item, &document, true); err != nil {
			return chunk{}, err
		}
	default:
		return chunk{}, errors.New("must be a string or an object")
	}
	document.text = strings.TrimSpace(strings.Join(lines, "\n"))
	if document.text == "" {
		return chunk{}, errors.New("has no text")
	}
	return document, nil
}

// readFields returns a document's text. The model sees unknown fields too, so they are part of it.
func readFields(object gjson.Result, document *chunk, outer bool) (lines []string, err error) {
	object.ForEach(func(name, value gjson.Result) bool {
		switch key := name.Str; {
		case value.Type == gjson.Null:
		case key == "data" && outer && value.IsObject():
			var inner []string
			inner, err = readFields(value, document, false)
			lines = append(lines, inner...)
		case key == "text" || key == "snippet" || key == "content" || key == "page_content" || key == "data":
			if value.Type != gjson.String {
				err = fmt.Errorf("has a field %q that is not a string", key)
			}
			lines = append(lines, value.Str)
		case (key == "id" || key == "doc_id") && document.id == "":
			document.id = value.String()
		case !document.describe(key, value.String()):
			lines = append(lines, key+": "+value.String())
		}
		return err == nil
	})
	return lines, err
}
