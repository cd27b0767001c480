package retrieval

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"plumbline/ground"
)

// bagOfWords is a stand-in for a model: texts are near if they share words.
type bagOfWords struct{ failOn string }

func (b bagOfWords) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		if b.failOn != "" && strings.Contains(text, b.failOn) {
			return nil, errors.New("model down")
		}
		vectors[i] = make([]float32, 384)
		words := strings.Fields(strings.ToLower(text))
		for _, word := range words {
			vectors[i][crc32.ChecksumIEEE([]byte(word))%384] = float32(1 / math.Sqrt(float64(len(words))))
		}
	}
	return vectors, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, opts Options) *Index {
	t.Helper()
	if opts.Dir == "" {
		opts.Dir = filepath.Join(t.TempDir(), "data #1 100%")
	}
	if opts.Embedder == nil {
		opts.Embedder = bagOfWords{}
	}
	ix := must(Open(t.Context(), opts))
	t.Cleanup(func() { ix.Close() })
	return ix
}

func write(t testing.TB, dir string, files map[string]string) []Folder {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return []Folder{{Path: dir}}
}

func wantSync(t *testing.T, ix *Index, folders []Folder, want Report) {
	t.Helper()
	if got, err := ix.Sync(t.Context(), folders, nil); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("Sync gives %+v, %v; want %+v", got, err, want)
	}
}

func wantTexts(t *testing.T, ix *Index, q Query, want ...string) {
	t.Helper()
	var got []string
	for _, p := range must(ix.Search(t.Context(), q)) {
		got = append(got, p.Text)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%.40q finds %q, want %q", q.Text, got, want)
	}
}

func testAnotherProcessSeesEachChange(t *testing.T, b backend) {
	data, dir := t.TempDir(), t.TempDir()
	writer, reader := b.open(t, Options{Dir: data}), b.open(t, Options{Dir: data})
	folders := write(t, dir, map[string]string{"fees.md": "The fee is $25.", "en/hours.txt": "We open at nine."})
	q := Query{Text: "fee", Folders: folders}
	wantTexts(t, reader, q)
	wantSync(t, writer, folders, Report{Indexed: 2, Passages: 2})
	wantTexts(t, reader, q, "The fee is $25.", "We open at nine.")
	wantSync(t, b.open(t, Options{Dir: data, Embedder: bagOfWords{failOn: " "}}), folders, Report{Unchanged: 2, Passages: 2})

	// The same size and time: only the content tells.
	modified := must(os.Stat(filepath.Join(dir, "fees.md"))).ModTime()
	write(t, dir, map[string]string{"fees.md": "The fee is $30."})
	must(0, os.Chtimes(filepath.Join(dir, "fees.md"), modified, modified))
	wantSync(t, writer, folders, Report{Indexed: 1, Unchanged: 1, Passages: 2})
	wantTexts(t, reader, q, "The fee is $30.", "We open at nine.")

	must(0, os.Remove(filepath.Join(dir, "fees.md")))
	wantSync(t, writer, folders, Report{Unchanged: 1, Removed: 1, Passages: 1})
	wantTexts(t, reader, q, "We open at nine.")

	write(t, dir, map[string]string{"en/hours.txt": " \n"})
	wantSync(t, writer, folders, Report{Removed: 1, Skipped: []Skipped{{filepath.Join(dir, "en", "hours.txt"), "the file has no text"}}})
	wantTexts(t, reader, q)
}

func testFoldersAreKeptApart(t *testing.T, b backend) {
	ix, dir := b.open(t, Options{}), t.TempDir()
	write(t, dir, map[string]string{"one.md": "A fee of one.", "two.md": "A fee of two."})
	single := []Folder{{Path: filepath.Join(dir, "one.md"), Provenance: ground.External}}
	files := fstest.MapFS{"en/terms.md": {Data: []byte("# Terms\n## 4. Fees\nA fee of ten.")}}
	builtIn := []Folder{{Path: "example", FS: files}}
	wantSync(t, ix, single, Report{Indexed: 1, Passages: 1})
	wantSync(t, ix, builtIn, Report{Indexed: 1, Passages: 1})
	files["en/terms.md"].Data = []byte("# Terms\n## 4. Fees\nA fee of six.")
	wantSync(t, ix, builtIn, Report{Indexed: 1, Passages: 1})

	wantTexts(t, ix, Query{Text: "six", Folders: single}, "A fee of one.")
	want := []ground.Passage{
		{
			Document: "en/terms.md", Title: "Terms", Section: "§4", Heading: "Terms > 4. Fees", Provenance: ground.Sealed,
			Text: "A fee of six.", Outline: &ground.Outline{Sections: []ground.Section{{ID: "4", Title: "Fees"}}},
		},
		{Document: "one.md", Title: "one", Provenance: ground.External, Text: "A fee of one.", Outline: &ground.Outline{}},
	}
	if got := must(ix.Search(t.Context(), Query{Text: "six", Folders: append(single, builtIn...)})); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func testUnreadableFilesAreNamedEveryTime(t *testing.T, b backend) {
	ix, dir, outside := b.open(t, Options{}), t.TempDir(), t.TempDir()
	write(t, outside, map[string]string{"private.md": "Private."})
	folders := write(t, dir, map[string]string{
		"good.md": "Good.", ".hidden.md": "Hidden.", ".git/a.md": "Hidden.",
		"binary.md": "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", "huge.txt": "", "sheet.xlsx": "PK",
	})
	must(0, os.Truncate(filepath.Join(dir, "huge.txt"), maxFileSize+1))
	for name, target := range map[string]string{"out.md": filepath.Join(outside, "private.md"), "outer": outside, "same.md": "good.md"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skipf("no links here: %v", err)
		}
	}
	want := [][2]string{{"binary.md", "binary"}, {"huge.txt", "16 MiB"}, {"out.md", "leads out"}, {"outer", "leads out"}, {"sheet.xlsx", "unsupported"}}
	for range 2 {
		report := must(ix.Sync(t.Context(), folders, nil))
		if report.Passages != 2 || len(report.Skipped) != len(want) {
			t.Fatalf("got %+v", report)
		}
		for i, s := range report.Skipped {
			if s.Path != filepath.Join(dir, want[i][0]) || !strings.Contains(s.Cause, want[i][1]) {
				t.Errorf("got %v, want %v", s, want[i])
			}
		}
	}
	must(0, os.RemoveAll(dir))
	if _, err := ix.Sync(t.Context(), folders, nil); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), dir) {
		t.Errorf("a missing folder gives %v", err)
	}
}

func testSyncResumesAfterAFailure(t *testing.T, b backend) {
	data := t.TempDir()
	good := write(t, t.TempDir(), map[string]string{"a.md": "Apples."})
	failing := b.open(t, Options{Dir: data, Embedder: bagOfWords{failOn: "Pears"}})
	wantSync(t, failing, good, Report{Indexed: 1, Passages: 1})
	write(t, good[0].Path, map[string]string{"b.md": "Pears."})
	if _, err := failing.Sync(t.Context(), good, nil); err == nil || !strings.Contains(err.Error(), "b.md") {
		t.Fatalf("got %v", err)
	}
	var calls [][2]int
	report := must(b.open(t, Options{Dir: data}).Sync(t.Context(), good, func(done, total int) { calls = append(calls, [2]int{done, total}) }))
	if report.Indexed != 1 || report.Unchanged != 1 || !reflect.DeepEqual(calls, [][2]int{{0, 1}, {1, 1}}) {
		t.Errorf("got %+v with progress %v", report, calls)
	}
}

func testModelsAreKeptApart(t *testing.T, b backend) {
	data := t.TempDir()
	folders := write(t, t.TempDir(), map[string]string{"a.md": "Apples."})
	wantSync(t, b.open(t, Options{Dir: data, Model: "old"}), folders, Report{Indexed: 1, Passages: 1})
	ix := b.open(t, Options{Dir: data, Model: "new"})
	wantTexts(t, ix, Query{Text: "apples", Folders: folders})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 1})
}

func TestSQLiteVersions(t *testing.T) {
	data := t.TempDir()
	folders := write(t, t.TempDir(), map[string]string{"a.md": "Apples."})
	ix := open(t, Options{Dir: data, Model: "new"})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 1})

	db := must(sql.Open("sqlite", filepath.Join(data, "index.db")))
	defer db.Close()
	must(db.Exec("UPDATE files SET recipe = recipe + 1"))
	wantTexts(t, open(t, Options{Dir: data, Model: "new"}), Query{Text: "apples", Folders: folders})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 1})
	must(db.Exec("PRAGMA user_version = 99"))
	if _, err := Open(t.Context(), Options{Dir: data, Embedder: bagOfWords{}}); err == nil || !strings.Contains(err.Error(), "schema version 99") {
		t.Errorf("a newer index gives %v", err)
	}
}

func testQueriesStayText(t *testing.T, b backend) {
	ix := b.open(t, Options{})
	folders := write(t, t.TempDir(), map[string]string{"a.md": "## 1. One\nPears.\n## 2. Two\nThe refund.\n## 3. Three\nPlums."})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 3})
	for _, text := range []string{`"refund`, "NOT refund* NEAR(", "refund'; --", "\xff\x00refund", strings.Repeat("x ", 25_000) + "refund" + strings.Repeat(" x", 25_000)} {
		found := must(ix.Search(t.Context(), Query{Text: text, Folders: folders, Limit: 2}))
		if len(found) != 2 || found[0].Text != "The refund." && found[1].Text != "The refund." {
			t.Errorf("%.20q finds %+v", text, found)
		}
	}
	wantTexts(t, ix, Query{Text: "What is in §3?", Folders: folders, Limit: 1}, "Plums.")
	wantTexts(t, ix, Query{Text: " ", Folders: folders})
}

func testSearchDuringSync(t *testing.T, b backend) {
	data := t.TempDir()
	version := func(n int) []Folder {
		return []Folder{{Path: "docs", FS: fstest.MapFS{"a.md": {Data: fmt.Appendf(nil, "Fee %d.", n)}, "b.md": {Data: []byte("Hours.")}}}}
	}
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			ix := b.open(t, Options{Dir: data})
			must(ix.Sync(t.Context(), version(0), nil))
			group.Go(func() {
				for n := range 30 {
					must(ix.Sync(t.Context(), version(n), nil))
				}
			})
			for range 100 {
				found := must(ix.Search(t.Context(), Query{Text: "hours", Folders: version(0)}))
				if len(found) > 2 || !slices.ContainsFunc(found, func(p ground.Passage) bool { return p.Text == "Hours." }) {
					t.Errorf("got %+v", found)
				}
			}
		})
	}
	group.Wait()
}
