package retrieval

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"plumbline/internal/testenv"
	"plumbline/retrieval/internal/postgres"
)

func TestPostgres(t *testing.T) {
	server := testenv.StartPostgres(t)
	for name, test := range map[string]func(*testing.T, *testenv.Postgres){
		"ReplicasEmbedOnceAndRankAsSQLite": testReplicasEmbedOnceAndRankAsSQLite,
		"NoCursorSkipsAFile":               testNoCursorSkipsAFile,
		"TimesAreEachReplicasOwn":          testTimesAreEachReplicasOwn,
		"ErrorsNameTheCause":               testErrorsNameTheCause,
		"Restart":                          testRestart,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

type countingEmbedder struct{ texts atomic.Int64 }

func (c *countingEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	c.texts.Add(int64(len(texts)))
	time.Sleep(5 * time.Millisecond) // long enough for replicas to meet at a file
	return bagOfWords{}.Embed(ctx, texts)
}

func numberedFiles(count int) []Folder {
	files := fstest.MapFS{}
	for n := range count {
		files[fmt.Sprint(n, ".md")] = &fstest.MapFile{Data: fmt.Appendf(nil, "## Fees\nfee %d %s\n## Hours\nopen %d", n%7, strings.Repeat("late ", n%5), n)}
	}
	return []Folder{{Path: "docs", FS: files}}
}

func testReplicasEmbedOnceAndRankAsSQLite(t *testing.T, server *testenv.Postgres) {
	url, folders, embedder := server.Database(t), numberedFiles(20), &countingEmbedder{}
	replicas := make([]*Index, 3)
	var group sync.WaitGroup
	for i := range replicas {
		group.Go(func() {
			replicas[i] = open(t, Options{URL: url, Embedder: embedder})
			if r, err := replicas[i].Sync(t.Context(), folders, nil); err != nil || r.Passages != 40 || r.Indexed+r.Unchanged != 20 {
				t.Errorf("Sync gives %+v, %v", r, err)
			}
		})
	}
	group.Wait()
	if got := embedder.texts.Load(); got != 40 {
		t.Errorf("embedded %d passages, want 40", got)
	}
	if got := server.SQL(t, url, "SELECT count(*) FROM plumbline_passages WHERE vector_dims(embedding) = 384"); got != "40" {
		t.Errorf("pgvector holds %s vectors", got)
	}
	local := open(t, Options{})
	must(local.Sync(t.Context(), folders, nil))
	for _, text := range []string{"late fee", "open 13", "fee 3 hours", "unrelated"} {
		q := Query{Text: text, Folders: folders, Limit: 40}
		for _, ix := range replicas {
			if got := must(ix.Search(t.Context(), q)); len(got) != 40 || !reflect.DeepEqual(got, must(local.Search(t.Context(), q))) {
				t.Errorf("%q is ranked otherwise than on SQLite", text)
			}
		}
	}
	other := must(postgres.Open(t.Context(), url, "", recipe+1))
	defer other.Close()
	if entries := must(other.Entries(t.Context(), "docs")); len(entries) > 0 {
		t.Errorf("another recipe sees %v", entries)
	}
}

func testNoCursorSkipsAFile(t *testing.T, server *testenv.Postgres) {
	url, folders := server.Database(t), numberedFiles(8)
	writer, reader := open(t, Options{URL: url}), open(t, Options{URL: url})
	// Every other file is slow to commit, so that the next could overtake it.
	server.SQL(t, url, `CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.05); RETURN NULL; END';
		CREATE TRIGGER slow AFTER INSERT ON plumbline_files FOR EACH ROW WHEN (get_byte(new.path, 0) % 2 = 0) EXECUTE FUNCTION dawdle()`)
	var done atomic.Bool
	go func() {
		defer done.Store(true)
		if _, err := writer.Sync(t.Context(), folders, nil); err != nil {
			t.Error(err)
		}
	}()
	q := Query{Text: "fee", Folders: folders, Limit: 99}
	for !done.Load() {
		must(reader.Search(t.Context(), q))
	}
	if found := must(reader.Search(t.Context(), q)); len(found) != 16 {
		t.Errorf("found %d passages, want 16", len(found))
	}
}

func testTimesAreEachReplicasOwn(t *testing.T, server *testenv.Postgres) {
	url, opened := server.Database(t), 0
	copyAged := func(age time.Duration) []Folder {
		return []Folder{{Path: "docs", FS: countingFS{fstest.MapFS{"a.md": {Data: []byte("Fees."), ModTime: time.Now().Add(-age)}}, &opened}}}
	}
	first, second := open(t, Options{URL: url}), open(t, Options{URL: url})
	older, newer := copyAged(2*time.Hour), copyAged(time.Hour)
	wantSync(t, first, older, Report{Indexed: 1, Passages: 1})
	for range 3 {
		wantSync(t, second, newer, Report{Unchanged: 1, Passages: 1})
		wantSync(t, first, older, Report{Unchanged: 1, Passages: 1})
	}
	if opened != 2 {
		t.Errorf("the file was read %d times, want once by each replica", opened)
	}
}

func wantRefusal(t *testing.T, url, cause string) {
	t.Helper()
	_, err := Open(t.Context(), Options{URL: url, Embedder: bagOfWords{}})
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v, want %q and no password", err, cause)
	}
}

func testErrorsNameTheCause(t *testing.T, server *testenv.Postgres) {
	url := server.Database(t)
	wantRefusal(t, strings.Replace(url, "open-", "shut-", 1), "password authentication failed")
	wantRefusal(t, strings.Replace(url, "open-", "open@", 1), "percent-encode")
	wantRefusal(t, url+"&connect_timeout=soon", "check its options")

	server.SQL(t, url, "CREATE ROLE plain LOGIN PASSWORD '"+testenv.PostgresPassword+"'; GRANT CREATE ON SCHEMA public TO plain")
	plain := strings.Replace(url, "plumbline:", "plain:", 1)
	wantRefusal(t, plain, "lacks pgvector")
	server.SQL(t, url, "CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA extensions TO plain; CREATE EXTENSION vector SCHEMA extensions")
	wantSync(t, open(t, Options{URL: plain}), numberedFiles(1), Report{Indexed: 1, Passages: 2})

	server.SQL(t, url, "UPDATE plumbline_index SET version = 99")
	wantRefusal(t, url, "schema version 99")
}

func testRestart(t *testing.T, server *testenv.Postgres) {
	url := server.Database(t)
	busy, idle := open(t, Options{URL: url}), open(t, Options{URL: url})
	wantSync(t, idle, numberedFiles(1), Report{Indexed: 1, Passages: 2})
	q := Query{Text: "open 1", Folders: numberedFiles(2), Limit: 1}
	server.Stop(t)
	if _, err := busy.Search(t.Context(), q); err == nil || !strings.Contains(err.Error(), "cannot connect to PostgreSQL") {
		t.Errorf("a search without the server gives %v", err)
	}
	wantRefusal(t, url, "cannot connect to PostgreSQL")
	server.Start(t)
	wantSync(t, idle, q.Folders, Report{Indexed: 1, Unchanged: 1, Passages: 4})
	wantTexts(t, busy, q, "open 1")
}
