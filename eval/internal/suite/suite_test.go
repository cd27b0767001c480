package suite

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFormLoadsAndGrows(t *testing.T) {
	const object = `{"question": "Q", "sources": [{"passage": "P", "version": 1.10}]}`
	first := Case{ID: "case-1", Kind: Ordinary, Question: "Q", Sources: []Source{{Text: "P", Version: "1.10"}}}
	added := Case{ID: "007", Kind: Silent, Question: "a: b\n\n# c", Sources: []Source{}, Answer: new(" null\n"), Draft: true, Note: "null"}
	for name, text := range map[string]string{
		"block.yaml": "\ufeff# mine\r\ncases:\r\n  - question: Q\r\n    sources: [{passage: P, version: 1.10}]\r\n# mine\r\nfloor: 0.9",
		"bare.yaml":  "# mine\n- " + object, "flow.yaml": "# mine\ncases: [" + object + "]",
		"a.jsonl": "{\"floor\": 0.9}\n\n" + object, "list.json": "[" + object + "]", "object.json": `{"cases": [` + object + "]}",
	} {
		path := saved(t, name, text)
		if err := Append(path, added); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if Append(path, added) == nil {
			t.Errorf("%s took the same id twice", name)
		}
		s, err := Load(path, nil)
		now, _ := os.ReadFile(path)
		if err != nil || !reflect.DeepEqual(s.Cases, []Case{first, added}) || strings.Count(string(now), "# mine") != strings.Count(text, "# mine") {
			t.Errorf("%s: %v, %+v from\n%s", name, err, s, now)
		}
	}
}

func TestMalformedSuiteNamesThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "has no cases",
		"format: 2\nnovel: 1":               "s:1: format: 2 is newer",
		"floor: {silnet: 1}":                `floor.silnet: unknown key; did you mean "silent"?`,
		"- question: Q\n  kind: conflixt":   `s:2: cases[0].kind: unknown kind "conflixt"; did you mean "conflict"?`,
		"{\"question\":\"Q\"}\n{\"id\": 2}": "s:2: cases[1].question: a case needs a question",
		"- {question: Q, expected: {criteria: [{id: a}]}}": "needs match_criteria or exact",
	} {
		if _, err := Load(saved(t, "s", text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
