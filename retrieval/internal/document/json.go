package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const maxJSONDepth = 32

var (
	errJSONDepth = fmt.Errorf("a record nests more than %d levels", maxJSONDepth)
	// machineKeys hold, beside a record's text, what another search engine stored.
	machineKeys = []string{"metadata", "embedding", "vector"}
)

// readJSON reads a run of JSON values. Each is a record, or an array of records.
func readJSON(data []byte) (Document, error) {
	text, err := decodeData(data)
	if err != nil {
		return Document{}, err
	}
	var r recordReader
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\n"))
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Document{}, fmt.Errorf("line %d is not valid JSON: %w", faultyLine(text, start), err)
		}
		for _, value := range recordsIn(gjson.ParseBytes(raw)) {
			if err := r.add(value); err != nil {
				return Document{}, fmt.Errorf("line %d: %w", 1+strings.Count(text[:start], "\n"), err)
			}
		}
	}
	doc := Document{Records: r.records}
	if len(r.records) == 1 {
		doc.Title = r.records[0].Title
	}
	return doc, nil
}

// faultyLine finds the fault in the value at start. A record that is cut short is named by its own line, not the next.
func faultyLine(text string, start int) int {
	first, _, _ := strings.Cut(text[start:], "\n")
	if first = strings.TrimSpace(first); first == "{" || strings.HasPrefix(first, "[") {
		var syntax *json.SyntaxError
		if errors.As(json.Unmarshal([]byte(text[start:]), new(json.RawMessage)), &syntax) {
			start += max(0, int(syntax.Offset)-1)
		}
	}
	return 1 + strings.Count(text[:start], "\n")
}

// recordsIn unwraps an array, also one that is an object's only member.
func recordsIn(value gjson.Result) []gjson.Result {
	if members := value.Map(); len(members) == 1 {
		for _, member := range members {
			if member.IsArray() && member.Get("0").IsObject() {
				return member.Array()
			}
		}
	}
	return value.Array()
}

type recordReader struct {
	records  []Record
	repeated repeats
}

type member struct {
	key   string
	value gjson.Result
}

type members []member

// take removes and returns the first of these keys that has a string or number.
func (m *members) take(keys ...string) (string, bool) {
	for _, key := range keys {
		for i, found := range *m {
			if kind := found.value.Type; strings.EqualFold(found.key, key) && (kind == gjson.String || kind == gjson.Number) {
				*m = slices.Delete(*m, i, i+1)
				return scalarText(found.value), true
			}
		}
	}
	return "", false
}

// scalarText keeps a number as it is written.
func scalarText(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return clean(value.String())
}

func (r *recordReader) add(value gjson.Result) error {
	var all members
	value.ForEach(func(key, value gjson.Result) bool {
		all = append(all, member{key.Str, value})
		return true
	})
	rest := slices.Clone(all)
	id, _ := rest.take("id", "_id")
	title, _ := rest.take("title")
	title = squeeze(title)
	record := Record{ID: Name(squeeze(id)), Title: Name(title)}
	if text, ok := rest.take("text", "content", "contents", "body"); ok {
		record.Blocks = recordText(title, text)
		all = slices.DeleteFunc(rest, func(m member) bool { return slices.Contains(machineKeys, m.key) })
	}
	var parts []string
	for _, m := range all {
		var err error
		if parts, err = r.flatten(parts, m.key, m.value, 1); err != nil {
			return err
		}
	}
	if len(parts) > 0 {
		record.Blocks = append(record.Blocks, Block{Text: strings.Join(parts, "; ")})
	}
	if len(record.Blocks) > 0 {
		r.records = append(r.records, record)
	}
	return nil
}

// recordText opens with the title where a heading cannot carry it.
func recordText(title, text string) []Block {
	doc, _ := readText(text) // plain text has no faults
	if title != "" && (len(doc.Blocks) == 0 || len(title) > maxName) {
		doc.Blocks = slices.Insert(doc.Blocks, 0, Block{Text: title})
	}
	for i, block := range doc.Blocks {
		if block.Kind == Heading {
			doc.Blocks[i] = Block{Text: block.Text}
		}
	}
	return doc.Blocks
}

// flatten appends a "key: value" for each value, under the path of keys that leads to it.
func (r *recordReader) flatten(parts []string, key string, value gjson.Result, depth int) (_ []string, err error) {
	if depth > maxJSONDepth {
		return nil, errJSONDepth
	}
	if !r.repeated.add(len(key)) {
		return nil, errRepeated
	}
	if value.Type != gjson.JSON {
		text := squeeze(scalarText(value))
		if text == "" {
			return parts, nil
		}
		if key = squeeze(clean(key)); key != "" {
			text = Name(key) + ": " + text
		}
		return append(parts, text), nil
	}
	value.ForEach(func(name, inner gjson.Result) bool {
		parts, err = r.flatten(parts, strings.Trim(key+"."+name.Str, "."), inner, depth+1)
		return err == nil
	})
	return parts, err
}
