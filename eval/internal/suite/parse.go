package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// form is how a file is written.
type form int

const (
	yamlForm form = iota
	linesForm
	jsonForm
)

// parse returns a file of any form as a mapping with "cases".
func parse(path string, text []byte) (*yaml.Node, form, error) {
	extension, trimmed := strings.ToLower(filepath.Ext(path)), bytes.TrimSpace(text)
	namedJSON := slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension)
	if namedJSON || bytes.HasPrefix(trimmed, []byte("{")) || bytes.HasPrefix(trimmed, []byte("[")) {
		values, err := parseJSON(text)
		switch {
		case err == nil && len(values) == 1 && (values[0].Kind == yaml.SequenceNode || child(values[0], "cases") != nil):
			return asSuite(values[0]), jsonForm, nil
		case err == nil && len(values) == 0 && extension == ".json":
			return fromLines(nil), jsonForm, nil
		case err == nil:
			return fromLines(values), linesForm, nil
		case namedJSON:
			return nil, 0, err
		}
	}
	document, err := parseYAML(text)
	if err != nil {
		return nil, 0, err
	}
	return asSuite(document.Content[0]), yamlForm, nil
}

func parseYAML(text []byte) (*yaml.Node, error) {
	var document, more yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		document.Kind, document.Content = yaml.DocumentNode, []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	for {
		switch err := decoder.Decode(&more); {
		case errors.Is(err, io.EOF):
			return &document, nil
		case err != nil:
			return nil, err
		case !isNull(more.Content[0]):
			return nil, fmt.Errorf("line %d: a suite is one YAML document; list every case under cases", more.Line)
		}
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func asSuite(root *yaml.Node) *yaml.Node {
	if root.Kind != yaml.SequenceNode {
		return root
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("cases"), root}}
}

func fromLines(lines []*yaml.Node) *yaml.Node {
	cases := &yaml.Node{Kind: yaml.SequenceNode, Content: lines}
	root := asSuite(cases)
	ofCase := func(key string) bool { return child(lines[0], key) != nil }
	if len(lines) > 0 && lines[0].Kind == yaml.MappingNode && !slices.ContainsFunc([]string{"question", "id", "kind", "answer"}, ofCase) {
		root.Content, cases.Content = append(root.Content, lines[0].Content...), lines[1:]
	}
	return root
}

// jsonReader makes YAML nodes of JSON, whose escapes a YAML parser does not all know.
type jsonReader struct {
	*json.Decoder
	text         []byte
	offset, line int
}

const maxDepth = 32

func parseJSON(text []byte) (values []*yaml.Node, err error) {
	r := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.UseNumber()
	for end := len(bytes.TrimRight(text, " \t\n")); r.offset < end; {
		node, err := r.node(0)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: not valid JSON: %w", r.line, err)
		}
		values = append(values, node)
	}
	return values, nil
}

func (r *jsonReader) next() (json.Token, error) {
	token, err := r.Token()
	offset := int(r.InputOffset())
	r.line, r.offset = r.line+bytes.Count(r.text[r.offset:offset], []byte("\n")), offset
	return token, err
}

func (r *jsonReader) node(depth int) (*yaml.Node, error) {
	token, err := r.next()
	if err != nil {
		return nil, err
	}
	node := scalar(fmt.Sprint(token))
	switch node.Line = r.line; token {
	case nil:
		node.Tag = "!!null"
		return node, nil
	case json.Delim('{'):
		node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
	case json.Delim('['):
		node.Kind, node.Tag, node.Value = yaml.SequenceNode, "", ""
	default:
		if text, isText := token.(string); !isText {
			node.Tag = ""
		} else if text != strings.TrimSpace(text) || strings.ContainsAny(text, "\u0085\u2028\u2029") {
			node.Style = yaml.DoubleQuotedStyle // A block would not survive being indented.
		}
		return node, nil
	}
	if depth > maxDepth {
		return nil, errors.New("nested too deeply")
	}
	for r.More() {
		item, err := r.node(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, item)
	}
	_, err = r.next()
	return node, err
}
