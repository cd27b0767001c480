package document

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"plumbline/ground"
	"plumbline/retrieval/internal/edition"
)

// maxEntry bounds the value of an entry that is read, in bytes.
const maxEntry = 4096

var (
	// topEntry matches a key at the margin, and its value with the lines that continue it.
	topEntry    = regexp.MustCompile(`(?m)^["']?(\w[\w -]*?)["']?[ \t]*[:=][ \t]*(.*(?:\n+[ \t\]-].*)*)`)
	tomlTable   = regexp.MustCompile(`(?m)^\[+[\w."' -]+\]`)
	keySpelling = strings.NewReplacer("_", "", "-", "", " ", "")

	errNotPlain = errors.New("the value is not plain text")
)

// fields maps each key, in lower case and without separators, to its usual spelling.
var fields = map[string]string{
	"id": "id", "version": "version", "provenance": "provenance", "url": "url", "status": "status",
	"superseded": "superseded", "supersedes": "supersedes", "supersededby": "superseded_by",
	"effective": "effective", "effectivedate": "effective", "effectivefrom": "effective", "effectiveon": "effective",
	"effectiveasof": "effective", "dateeffective": "effective", "validfrom": "effective",
}

// readEdition parses each entry that it knows alone, so a fault in any other costs nothing.
func readEdition(matter string) (edition.Edition, error) {
	if table := tomlTable.FindStringIndex(matter); table != nil {
		matter = matter[:table[0]]
	}
	var e edition.Edition
	seen := map[string]bool{}
	for _, entry := range topEntry.FindAllStringSubmatch(matter, -1) {
		field := fields[keySpelling.Replace(strings.ToLower(entry[1]))]
		if field == "" {
			continue
		}
		if seen[field] {
			return e, fmt.Errorf("front matter: %s is given twice", field)
		}
		seen[field] = true
		if err := readField(&e, field, entry[2]); err != nil {
			return e, fmt.Errorf("front matter: %s: %w", entry[1], err)
		}
	}
	return e, nil
}

func readField(e *edition.Edition, field, source string) error {
	values, err := scalars(source)
	switch {
	case field == "status":
		// Other tools keep any kind of value under this key.
		for _, value := range values {
			e.Superseded = e.Superseded || strings.HasPrefix(strings.ToLower(value), "superseded")
		}
	case err != nil || len(values) == 0:
		return err
	case field == "supersedes":
		e.Supersedes = values
	case field == "superseded_by":
		e.SupersededBy = values
	case len(values) > 1:
		return errors.New("there is more than one value")
	default:
		return setField(e, field, values[0])
	}
	return nil
}

func setField(e *edition.Edition, field, value string) (err error) {
	switch field {
	case "id":
		e.ID = value
	case "version":
		e.Version = Name(value)
	case "effective":
		e.Effective, err = edition.NormalDate(value)
	case "provenance":
		if e.Provenance = ground.Provenance(strings.ToLower(value)); !e.Provenance.Valid() {
			return fmt.Errorf("%.40q is not sealed, signed, declared or external", value)
		}
	case "url":
		if address, err := url.Parse(value); err != nil || address.IsAbs() && address.Scheme != "http" && address.Scheme != "https" {
			return fmt.Errorf("%.40q is not an http or https address", value)
		}
		e.URL = value
	case "superseded":
		switch strings.ToLower(value) {
		case "true", "yes":
			e.Superseded = true
		case "false", "no":
		default:
			return fmt.Errorf("%.40q is not true or false", value)
		}
	}
	return err
}

// scalars returns a value, or a list's items, as written: 1.10 is not made a number. Empty ones are left out.
func scalars(source string) ([]string, error) {
	if len(source) > maxEntry {
		return nil, fmt.Errorf("the value is longer than %d bytes", maxEntry)
	}
	file, err := parser.ParseBytes([]byte("key: "+source), 0)
	if err != nil || len(file.Docs) != 1 {
		return nil, errNotPlain
	}
	mapping, ok := file.Docs[0].Body.(*ast.MappingNode)
	if !ok || len(mapping.Values) != 1 {
		return nil, errNotPlain
	}
	nodes := []ast.Node{mapping.Values[0].Value}
	if list, ok := nodes[0].(*ast.SequenceNode); ok {
		nodes = list.Values
	}
	var values []string
	for _, node := range nodes {
		value, err := scalar(node)
		if err != nil {
			return nil, err
		}
		if value = squeeze(value); value != "" {
			values = append(values, value)
		}
	}
	return values, nil
}

func scalar(node ast.Node) (string, error) {
	switch node := node.(type) {
	case *ast.NullNode:
		return "", nil
	case *ast.LiteralNode:
		return node.Value.Value, nil
	case *ast.TagNode:
		return scalar(node.Value)
	case *ast.AnchorNode:
		return scalar(node.Value)
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return node.GetToken().Value, nil
	}
	return "", errNotPlain
}
