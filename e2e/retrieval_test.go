package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

func saveSource(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// searcher serves more YAML beside the shared upstream.
func searcher(t *testing.T, format string, args ...any) *harness.Server {
	t.Helper()
	chat().Play(fake.Answer("Done."))
	return harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}\n", chat().URL())+fmt.Sprintf(format, args...))
}

// sourcesFound lists the document and section of each source that an agent finds for a conversation.
func sourcesFound(t *testing.T, server *harness.Server, agent string, conversation ...string) string {
	t.Helper()
	var found []string
	for _, source := range server.Post(t, chatPath, ask(agent, says(conversation...))).Result(t).Sources {
		found = append(found, strings.TrimSpace(source.Document+" "+source.Section))
	}
	return strings.Join(found, ", ")
}

func awaitSources(t *testing.T, server *harness.Server, want string) {
	t.Helper()
	for deadline := time.Now().Add(harness.Patience); ; time.Sleep(20 * time.Millisecond) {
		got := sourcesFound(t, server, "help", "user", question)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the sources are %q, want %q", got, want)
		}
	}
}

func embeddingsService(t *testing.T) *fake.Service {
	t.Helper()
	service := fake.NewEmbeddings(1500)
	t.Cleanup(service.Close)
	return service
}

func TestTheLiabilityCapIsFoundInRealContracts(t *testing.T) {
	contracts := testenv.Data(t, "docs/contracts")
	server := searcher(t, "agents:\n  bonterms: {top_k: 1, sources: [{path: %q}]}\n  common: {top_k: 1, sources: [{path: %q}]}",
		filepath.Join(contracts, "bonterms-cloud-terms.md"), filepath.Join(contracts, "commonpaper-csa.md"))
	const asked = "What is the liability cap?"
	for _, c := range []struct {
		agent, section string
		conversation   []string
	}{
		{"bonterms", "§16.1", []string{"user", asked}},
		{"common", "§8.1", []string{"user", asked}},
		{"bonterms", "§16.1", []string{"user", asked, "assistant", "It is limited.", "user", "shorter, please"}},
		{"bonterms", "§16.2", []string{"user", "What does section 16.2 say?"}},
		{"common", "§8.2", []string{"user", asked, "assistant", "It is limited.", "user", "and §8.2?"}},
	} {
		if got := sourcesFound(t, server, c.agent, c.conversation...); !strings.HasSuffix(got, " "+c.section) {
			t.Errorf("%q finds %s, want %s", c.conversation, got, c.section)
		}
	}
}

func TestFilesAreFollowedWhileServing(t *testing.T) {
	dir, lone := t.TempDir(), saveSource(t, t.TempDir(), "lone.md", parkingSource)
	fees := saveSource(t, dir, "fees.md", feeSource)
	saveSource(t, dir, "broken.md", "\x00\x01\x02\x00\x00\xff\x00")
	service := embeddingsService(t)
	server := searcher(t, "index_interval: 20ms\nembeddings: {base_url: %q, model: m}\nagents: {help: {sources: [{path: %q}, {path: %q}]}}",
		service.URL(), dir, lone)
	awaitSources(t, server, "fees.md, lone.md")

	saveSource(t, dir, "fees.md", "## 2. Fees\n\nA late payment costs $30.")
	awaitSources(t, server, "fees.md §2, lone.md")
	equal(t, "removing a source", os.Remove(lone), nil)
	awaitSources(t, server, "fees.md §2")
	equal(t, "removing a file", os.Remove(fees), nil)
	saveSource(t, dir, "new.md", feeSource)
	awaitSources(t, server, "new.md")
	saveSource(t, filepath.Dir(lone), "lone.md", parkingSource)
	awaitSources(t, server, "new.md, lone.md")
	equal(t, "mentions of the broken file", strings.Count(server.Log(), "broken.md"), 1)
}

func embeddedInputs(service *fake.Service) (inputs []string) {
	for _, request := range service.Requests() {
		for _, input := range gjson.GetBytes(request.Body, "input").Array() {
			inputs = append(inputs, input.Str)
		}
	}
	return inputs
}

func embeddingsConfig(t *testing.T, home, docs string, service *fake.Service, keys string) string {
	t.Helper()
	return saveSource(t, home, "plumbline.yaml", fmt.Sprintf("embeddings: {base_url: %q, %s}\nagents: {help: {sources: [{path: %q}]}}", service.URL(), keys, docs))
}

func TestAnEmbeddingsServiceReadsAllTheTextAndAnotherModelIndexesAgain(t *testing.T) {
	home, docs, service := t.TempDir(), t.TempDir(), embeddingsService(t)
	service.RequireKey("sesame")
	saveSource(t, docs, "long.md", strings.Repeat("Überlängenzuschläge ", 150)+"omega.")
	index := func(keys string) harness.Output {
		return harness.Run(t, "", harness.Binary(t), "index", "--config", embeddingsConfig(t, home, docs, service, keys))
	}
	contains(t, "a wrong key's error", index("model: a, api_key: wrong").Stderr, "the embeddings service answered with status 401")
	service.Script(nil)
	contains(t, "the first run", index("model: a, api_key: sesame").Stdout, "1 indexed")
	text := strings.Join(embeddedInputs(service), "")
	equal(t, "the words embedded", fmt.Sprint(strings.Count(text, "Überlängenzuschläge"), strings.Count(text, "omega")), "150 1")
	contains(t, "the second run", index("model: a, api_key: sesame").Stdout, "0 indexed, 1 unchanged")
	contains(t, "another model's run", index("model: b, api_key: sesame").Stdout, "1 indexed")
	service.Always(fake.Body(`{"data": [{"embedding": [null]}]}`))
	contains(t, "a bad reply's error", index("model: c").Stderr, "did not send one vector")
}

func TestIndexingResumesWithinAFileAfterAKill(t *testing.T) {
	docs, service := t.TempDir(), embeddingsService(t)
	var text strings.Builder
	for n := range 320 {
		fmt.Fprintf(&text, "## Rule %d\n\nIt costs $%d.\n\n", n, n)
	}
	saveSource(t, docs, "rules.md", text.String())
	path := embeddingsConfig(t, t.TempDir(), docs, service, "model: m")
	halfway := make(chan struct{})
	service.Script(func(n int) fake.Step {
		if n != 11 {
			return nil
		}
		close(halfway)
		return fake.Stall()
	})
	first := exec.CommandContext(t.Context(), harness.Binary(t), "index", "--config", path)
	first.Env = harness.Environ()
	equal(t, "starting", first.Start(), nil)
	select {
	case <-halfway:
	case <-time.After(harness.Patience):
		t.Fatal("indexing never got halfway")
	}
	equal(t, "killing", first.Process.Kill(), nil)
	_ = first.Wait() // it reports the kill

	service.Script(nil)
	output := harness.Run(t, "", harness.Binary(t), "index", "--config", path)
	contains(t, "the output", output.Stdout+output.Stderr, "1 indexed", "320 passages", "indexing: 1 of 1 files")
	equal(t, "the passages embedded again", len(embeddedInputs(service)), 160)
}

func TestARetrieverIsUsedBesideFolders(t *testing.T) {
	retriever := fake.NewRetriever(object{"text": feeSource, "document": "wiki/fees", "section": 4}, object{"text": parkingSource, "document": "wiki/cars"})
	defer retriever.Close()
	retriever.RequireKey("sesame")
	docs, service := t.TempDir(), embeddingsService(t)
	saveSource(t, docs, "own.md", feeSource)
	server := searcher(t, `embeddings: {base_url: %q, model: m}
agents:
  help: {top_k: 3, retriever: {url: %[2]q, api_key: sesame}, sources: [{path: %q}]}
  alone: {top_k: 1, retriever: {url: %[2]q, api_key: sesame, timeout: 1s}}`, service.URL(), retriever.URL()+"/search", docs)

	equal(t, "the sources", sourcesFound(t, server, "help", "user", "Fees?", "assistant", "Which?", "user", question), "wiki/fees 4, own.md, wiki/cars")
	equal(t, "the request", string(retriever.Requests()[0].Body), harness.JSON(object{"agent": "help", "context": "Fees?", "limit": 3, "query": question}))
	equal(t, "the sources at a limit", sourcesFound(t, server, "alone", "user", question), "wiki/fees 4")
	retriever.Always(fake.Body(`[{"text": "Late is $5.", "document": "bare"}]`))
	equal(t, "a bare list", sourcesFound(t, server, "alone", "user", question), "bare")

	for _, c := range []struct {
		step    fake.Step
		status  int
		message string
	}{
		{fake.Status(http.StatusInternalServerError), http.StatusBadGateway, "answered with status 500"},
		{fake.Body(`{"results": []}`), http.StatusBadGateway, "not JSON of the form"},
		{fake.Body(`{"sources": [{"title": "A"}]}`), http.StatusBadGateway, "sources[0] has no text"},
		{fake.Drop(), http.StatusBadGateway, "cannot be reached"},
		{fake.Stall(), http.StatusGatewayTimeout, "did not answer in time"},
	} {
		retriever.Always(c.step)
		reply := server.Post(t, chatPath, ask("alone", noSources))
		equal(t, c.message, reply.Status, c.status)
		contains(t, "the error", reply.Get("error.message").Str, `the retriever of agent "alone"`, c.message)
	}

	retriever.Script(nil)
	service.Always(fake.Status(http.StatusNotFound))
	reply := server.Post(t, chatPath, ask("help", says("user", "Anything new?")))
	equal(t, "a failed embedding", fmt.Sprint(reply.Status, " ", reply.Get("error.code")), "502 embeddings_failed")
}

func TestRetrievalServicesAreUnderTheCeilings(t *testing.T) {
	docs, service := t.TempDir(), embeddingsService(t)
	saveSource(t, docs, "fees.md", feeSource)
	index := func(ceiling string) harness.Output {
		return harness.Run(t, "", harness.Binary(t), "index", "--config", saveSource(t, t.TempDir(), "plumbline.yaml", fmt.Sprintf(
			"embeddings: {base_url: %q, model: m, ceiling: %s}\nagents: {help: {retriever: {url: %[1]q, ceiling: %[2]s}, sources: [{path: %q, classification: sensitive}]}}",
			service.URL(), ceiling, docs)))
	}
	contains(t, "the error", index("open").Stderr, `the ceiling of embeddings (model "m") is open`, "the ceiling of its retriever is open")
	equal(t, "the requests", service.Count(), 0)
	contains(t, "the output", index("sensitive").Stdout, "1 indexed")
}
