package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

func TestReplicasShareAnIndexInPostgres(t *testing.T) {
	database, docs, service := testenv.StartPostgres(t), t.TempDir(), embeddingsService(t)
	url := database.Database(t)
	saveSource(t, docs, "fees.md", "A late payment costs 25 zlotys.")
	replica := func(interval string) *harness.Server {
		return searcher(t, "index: %q\nindex_interval: %s\nembeddings: {base_url: %q, model: m}\nagents: {help: {sources: [{path: %q}]}}",
			url, interval, service.URL(), docs)
	}
	// The second never looks at the files again, so it learns of changes only through the index.
	replicas := []*harness.Server{replica("50ms"), replica("1h")}
	await := func(want string) {
		t.Helper()
		for _, server := range replicas {
			awaitSources(t, server, want)
		}
	}
	await("fees.md")
	equal(t, "embeddings of the file", strings.Count(strings.Join(embeddedInputs(service), "\n"), "zlotys"), 1)

	database.Stop(t)
	saveSource(t, docs, "fees.md", "## 2. Fees\n\nA late payment costs $30.")
	failed := replicas[1].Post(t, chatPath, ask("help", says("user", question)))
	equal(t, "an error without the database", failed.Status >= 500, true)
	database.Start(t)
	await("fees.md §2")

	for _, server := range replicas {
		equal(t, "the password is shown", strings.Contains(server.Log()+failed.Body, testenv.PostgresPassword), false)
	}
	equal(t, "renaming a file", os.Rename(filepath.Join(docs, "fees.md"), filepath.Join(docs, "new.md")), nil)
	await("new.md §2")
}

func TestAnIndexThatIsNoPostgresURLIsRefused(t *testing.T) {
	file := saveSource(t, t.TempDir(), "plumbline.yaml", "index: mysql://user:sesame@127.0.0.1/db")
	out := harness.Run(t, "", harness.Binary(t), "index", "--config", file)
	contains(t, "the error", out.Stderr, "must be a URL such as postgres://")
	equal(t, "the password is shown", strings.Contains(out.Stderr, "sesame"), false)
}
