package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/sjson"
	"go.yaml.in/yaml/v3"

	"plumbline/internal/textfile"
)

// Append adds cases to a suite, or creates it. The file is replaced whole, as
// UTF-8, and only by a text that loads.
func Append(path string, cases ...Case) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := textfile.ToUTF8(raw)
	before, err := read(path, text, nil)
	if err != nil {
		return err
	}
	if text, err = extended(path, text, cases); err != nil {
		return err
	}
	if after, err := read(path, text, nil); err != nil {
		return fmt.Errorf("nothing was added, since the suite would not load: %w", err)
	} else if len(after.Cases) != len(before.Cases)+len(cases) {
		return fmt.Errorf("%s: cannot add to a suite of this layout", path)
	}
	if bytes.Contains(textfile.Decode(raw), []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return replace(path, text)
}

func extended(path string, text []byte, cases []Case) ([]byte, error) {
	_, form, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	switch form {
	case yamlForm:
		return extendedYAML(text, cases)
	case jsonForm:
		return extendedJSON(text, cases)
	default:
		out := bytes.NewBuffer(text)
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		for _, c := range cases {
			err = errors.Join(err, encoder.Encode(c))
		}
		return out.Bytes(), err
	}
}

func extendedJSON(text []byte, cases []Case) (_ []byte, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{\"cases\": []}\n")
	}
	key := "cases.-1"
	if bytes.TrimSpace(text)[0] == '[' {
		key = "-1"
	}
	for _, c := range cases {
		if text, err = sjson.SetBytes(text, key, c); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	err = json.Indent(&out, text, "", "  ")
	return out.Bytes(), err
}

// extendedYAML inserts lines after a block list, and so changes no other. Any other layout is written anew.
func extendedYAML(text []byte, cases []Case) ([]byte, error) {
	document, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	added, err := nodesOf(cases)
	if err != nil {
		return nil, err
	}
	root := document.Content[0]
	list := child(asSuite(root), "cases")
	switch {
	case list == nil && root.Style&yaml.FlowStyle == 0:
		block, err := render(asSuite(added))
		return append(text, block...), err
	case list == nil:
		root.Content = append(root.Content, scalar("cases"), added)
		return render(document)
	case list.Kind != yaml.SequenceNode || list.Style&yaml.FlowStyle != 0 || list.Anchor != "":
		list.Kind, list.Tag, list.Style, list.Content = yaml.SequenceNode, "", 0, append(list.Content, added.Content...)
		return render(document)
	}
	lines := slices.Collect(strings.Lines(string(text)))
	end := len(lines)
	if i := slices.Index(root.Content, list); i >= 0 && i+1 < len(root.Content) {
		end = min(end, root.Content[i+1].Line-1)
	}
	for end > list.Line && (strings.HasPrefix(lines[end-1], "#") || lines[end-1] == "...\n" || lines[end-1] == "---\n") {
		end--
	}
	block, err := render(added)
	var indented strings.Builder
	for line := range strings.Lines(string(block)) {
		if line != "\n" {
			indented.WriteString(strings.Repeat(" ", list.Column-1))
		}
		indented.WriteString(line)
	}
	return []byte(strings.Join(slices.Insert(lines, end, indented.String()), "")), err
}

// nodesOf goes through JSON, which keeps "no sources" apart from "the agent's own".
func nodesOf(cases []Case) (*yaml.Node, error) {
	text, err := json.Marshal(append([]Case{}, cases...))
	if err != nil {
		return nil, err
	}
	nodes, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return nodes[0], nil
}

func render(node *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.Bytes(), err
}

func replace(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".suite-*")
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if info, missing := os.Stat(path); missing == nil {
		err = errors.Join(err, file.Chmod(info.Mode().Perm()))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
