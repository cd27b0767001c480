package sdk

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

const realModel = "HuggingFaceTB/SmolLM2-135M-Instruct"

// serveRealModel returns the base URL of a real chat model on loopback.
func serveRealModel(t *testing.T) string {
	t.Helper()
	program := harness.Tool(t, "chat/bin/transformers", "chat-model")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	listener.Close()
	_, port, _ := net.SplitHostPort(address)
	cmd := exec.CommandContext(t.Context(), program, "serve", realModel,
		"--host", "127.0.0.1", "--port", port, "--device", "cpu", "--dtype", "float32")
	// Threads that spin for each other crawl when other tests hold the cores.
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	var log strings.Builder
	cmd.Stdout, cmd.Stderr = &log, &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait()
	}()
	t.Cleanup(func() { <-exited })
	for {
		select {
		case <-exited:
			t.Fatalf("the chat model did not start:\n%s", &log)
		case <-time.After(200 * time.Millisecond):
		}
		if response, err := http.Get("http://" + address + "/health"); err == nil {
			response.Body.Close()
			return "http://" + address + "/v1"
		}
	}
}

func TestThePythonClientStreamsARealModelAndReadsTheVerdicts(t *testing.T) {
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
agents:
  help: {model: %q, top_k: 2, require_citations: false, sources: [{path: %q}], checks: {citations: annotate}}`,
		serveRealModel(t), realModel, filepath.Join(testenv.Root(t), "cmd", "plumbline", "example")))

	out := gjson.Parse(runPython(t, "stream_verdicts.py", server.URL+"/v1", "How long can I keep a borrowed tool?"))
	text, result := []rune(out.Get("text").Str), harness.ParseResult(t, out.Get("result").Raw)
	t.Logf("%s\n%+v", string(text), result.Counts)
	if out.Get("deltas.#").Int() < 2 || result.Counts.Supported+result.Counts.NotSupported == 0 {
		t.Fatalf("want a streamed answer with judged claims, got %s", out)
	}
	for _, claim := range result.Claims {
		if first, _, _ := strings.Cut(claim.Text, " "); !strings.Contains(string(text[*claim.Start:*claim.End]), first) {
			t.Errorf("claim %q is not at %d to %d of %q", claim.Text, *claim.Start, *claim.End, string(text))
		}
	}
}
