package tokenizer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/nn/hub"
	"plumbline/internal/testenv"
)

// A fixture is a row written by tools/reference/tokens.py.
type fixture struct {
	Repo, Revision, Name string
	Texts                []string
	IDs, Types           []int32
}

// eachModel visits each real model's tokenizer.json, with its fixtures.
func eachModel(t testing.TB, visit func(repo, path string, rows []fixture)) {
	t.Helper()
	data, err := os.ReadFile("testdata/tokens.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	byRepo := map[string][]fixture{}
	for line := range strings.Lines(string(data)) {
		var row fixture
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		byRepo[row.Repo] = append(byRepo[row.Repo], row)
	}
	if len(byRepo) != 3 {
		t.Fatalf("fixtures of %d models, want 3", len(byRepo))
	}
	for repo, rows := range byRepo {
		dir, err := hub.Client{}.Fetch(t.Context(), hub.Model{Repo: repo, Revision: rows[0].Revision})
		if err != nil {
			testenv.Missing(t, err.Error())
		}
		visit(repo, filepath.Join(dir, "tokenizer.json"), rows)
	}
}

func mustLoad(t testing.TB, path string) *Tokenizer {
	t.Helper()
	tok, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestIDsEqualThoseOfTransformers(t *testing.T) {
	eachModel(t, func(repo, path string, rows []fixture) {
		tok := mustLoad(t, path)
		special := tok.Single(nil).IDs
		for _, row := range rows {
			t.Run(repo+"/"+row.Name, func(t *testing.T) {
				t.Parallel()
				ids := tok.Encode(row.Texts[0])
				got := tok.Single(ids)
				if len(row.Texts) == 2 {
					got = tok.Pair(ids, tok.Encode(row.Texts[1]))
				}
				if !slices.Equal(got.IDs, row.IDs) || !slices.Equal(got.Types, row.Types) {
					t.Errorf("%+q\n got %v\nwant %v", row.Texts, got, Sequence{row.IDs, row.Types})
				}
				if slices.Contains(ids, special[0]) || slices.Contains(ids, special[1]) {
					t.Errorf("the text %+q acts as a separator", row.Texts[0])
				}
			})
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	eachModel(b, func(repo, path string, _ []fixture) {
		b.Run(repo, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustLoad(b, path)
			}
		})
	})
}

// BenchmarkEncode shows that time is linear: MB/s holds as the text grows.
func BenchmarkEncode(b *testing.B) {
	units := map[string]string{
		"prose": "Refunds take thirty days. ", "one word": "a", "marks": "\u0301\u0316",
		"flags": "🇳", "joiners": "👩\u200d", "spaces": " ", "invalid": "a\xff",
	}
	eachModel(b, func(repo, path string, _ []fixture) {
		tok := mustLoad(b, path)
		for name, unit := range units {
			for label, size := range map[string]int{"16kB": 16e3, "256kB": 256e3} {
				text := strings.Repeat(unit, size/len(unit))
				b.Run(repo+"/"+name+"/"+label, func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						tok.Encode(text)
					}
				})
			}
		}
	})
}
