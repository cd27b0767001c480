package retrieval

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"plumbline/internal/testenv"
	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

var backendTests = map[string]func(*testing.T, backend){
	"AnotherProcessListsTheDocuments":           testAnotherProcessListsTheDocuments,
	"AnotherProcessSeesEachChange":              testAnotherProcessSeesEachChange,
	"FoldersAreKeptApart":                       testFoldersAreKeptApart,
	"UnreadableFilesAreNamedEveryTime":          testUnreadableFilesAreNamedEveryTime,
	"SyncResumesAfterAFailure":                  testSyncResumesAfterAFailure,
	"ModelsAreKeptApart":                        testModelsAreKeptApart,
	"QueriesStayText":                           testQueriesStayText,
	"SearchDuringSync":                          testSearchDuringSync,
	"OnlyTheCurrentVersionIsFound":              testOnlyTheCurrentVersionIsFound,
	"PassagesCarryTheirEdition":                 testPassagesCarryTheirEdition,
	"ChangesDecideAnew":                         testChangesDecideAnew,
	"BadFrontMatterSkipsTheFile":                testBadFrontMatterSkipsTheFile,
	"OldPoliciesAreNeverReturned":               testOldPoliciesAreNeverReturned,
	"ARejectedFileIsReadAgainOnlyOnceItChanges": testARejectedFileIsReadAgainOnlyOnceItChanges,
	"OddTextSurvives":                           testOddTextSurvives,
	"ALargeFileResumes":                         testALargeFileResumes,
}

// backend gives the URL of the index that stands for a data folder; "" for SQLite.
type backend func(t testing.TB, dir string) string

func (b backend) open(t testing.TB, opts Options) *Index {
	t.Helper()
	if opts.Dir == "" {
		opts.Dir = t.TempDir() + "/data #1 100%"
	}
	opts.URL = b(t, opts.Dir)
	return open(t, opts)
}

func onSQLite(*testing.T) backend { return func(testing.TB, string) string { return "" } }

func onPostgres(t *testing.T) backend {
	server, urls := testenv.StartPostgres(t), map[string]string{}
	var mu sync.Mutex
	return func(t testing.TB, dir string) string {
		mu.Lock()
		defer mu.Unlock()
		if urls[dir] == "" {
			urls[dir] = server.Database(t)
		}
		return urls[dir]
	}
}

func TestBackends(t *testing.T) {
	for name, start := range map[string]func(*testing.T) backend{"sqlite": onSQLite, "postgres": onPostgres} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			for name, test := range backendTests {
				t.Run(name, func(t *testing.T) { test(t, b) })
			}
		})
	}
}

func testOddTextSurvives(t *testing.T, b backend) {
	const odd = "a\x00b \xff\xfe '; -- \\x00 \\u0000 $1 \U0001F600"
	ix, folders := b.open(t, Options{Model: odd}), []Folder{{Path: strings.Repeat(odd, 500)}}
	f := store.File{
		Document: store.Document{Label: store.Label{Path: "a\x00'.md", Title: "Ti\x00tle"}},
		Stamp:    store.Stamp{Recipe: recipe},
		Passages: []cut.Passage{{Section: odd, Heading: odd, Text: odd}},
		Features: rank.AppendFeatures(nil, nil, must(bagOfWords{}.Embed(t.Context(), []string{"b"}))[0]),
	}
	must(0, ix.store.Put(t.Context(), folders[0].Path, f))
	found := must(ix.Search(t.Context(), Query{Text: "b", Folders: folders}))
	if len(found) != 1 {
		t.Fatalf("found %+v", found)
	}
	if p := found[0]; p.Text != odd || p.Heading != odd || p.Section != odd || p.Title != f.Title || p.Document != f.Path {
		t.Errorf("found %+v", p)
	}
	if topics := must(ix.Topics(t.Context(), folders)); len(topics) != 2 || topics[1] != odd {
		t.Errorf("the topics are %q", topics)
	}
}

func testALargeFileResumes(t *testing.T, b backend) {
	var text []byte
	for n := range largeFile + 1 {
		text = fmt.Appendf(text, "## Part %d\nItem%d.\n", n, n)
	}
	data, folders := t.TempDir(), []Folder{{Path: "docs", FS: fstest.MapFS{"a.md": {Data: text}}}}
	failing := b.open(t, Options{Dir: data, Embedder: bagOfWords{failOn: fmt.Sprint("Item", largeFile)}})
	if _, err := failing.Sync(t.Context(), folders, nil); err == nil {
		t.Fatal("the last batch did not fail")
	}
	ix := b.open(t, Options{Dir: data, Embedder: bagOfWords{failOn: "Item0."}})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: largeFile + 1})
	wantTexts(t, ix, Query{Text: "item7.", Folders: folders, Limit: 1}, "Item7.")
}

func testAnotherProcessListsTheDocuments(t *testing.T, b backend) {
	data, folders := t.TempDir(), []Folder{shelf(Folder{}, "a.md|id: x|version: 1", "b.md|id: x|version: 2")}
	wantSync(t, b.open(t, Options{Dir: data}), folders, Report{Indexed: 2, Passages: 2})
	got := must(b.open(t, Options{Dir: data}).Documents(t.Context(), folders))
	if len(got) != 2 || got[0].Path != "a.md" || !got[0].Hidden || got[1].Version != "2" || got[1].Hidden {
		t.Errorf("got %+v", got)
	}
}
