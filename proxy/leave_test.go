package proxy_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"plumbline/config"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
	"plumbline/pipeline"
	"plumbline/proxy"
)

const patience = 20 * time.Second

// The limits are so wide that only the client's leaving can end the work.
const configYAML = `
upstreams: {default: {base_url: %q}}
checks: {citations: {max_pairs: 100000, timeout: 1h}}
agents:
  plain: {}
  live: {checks: {citations: annotate}}
  sentence: {checks: {citations: enforce}}
  whole: {checks: {citations: enforce}, release: whole}
`

// serve runs the proxy in this process, where its goroutines can be seen.
func serve(t *testing.T, upstream *fake.Chat) (url string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "plumbline.yaml")
	must(t, os.WriteFile(file, fmt.Appendf(nil, configYAML, upstream.URL()), 0o600))
	cfg, err := config.Load(file, config.Flags{})
	must(t, err)
	p, err := pipeline.New(cfg, pipeline.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	if err := p.Load(t.Context()); err != nil {
		testenv.Missing(t, "embedded models: "+err.Error())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	served := make(chan error, 1)
	server := proxy.New(proxy.Site{Pipeline: p}, proxy.Options{Log: slog.New(slog.DiscardHandler)})
	go func() { served <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { must(t, <-served) })
	return "http://" + listener.Addr().String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(time.Millisecond)
	}
}

// running waits until some goroutine is inside the named function.
func running(t *testing.T, function string) {
	t.Helper()
	eventually(t, func() error {
		var stacks strings.Builder
		must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		if !strings.Contains(stacks.String(), function) {
			return fmt.Errorf("no goroutine is in %s", function)
		}
		return nil
	})
}

// post sends a request and stays until leave is called.
func post(t *testing.T, url, body string) (leave func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	must(t, err)
	go func() {
		if response, err := new(http.Transport).RoundTrip(request); err == nil {
			<-ctx.Done()
			response.Body.Close()
		}
	}()
	return cancel
}

// nothingLeft ignores only fasthttp's idle workers and its clocks.
func nothingLeft(t *testing.T, before goleak.Option) {
	t.Helper()
	eventually(t, func() error {
		return goleak.Find(before,
			goleak.IgnoreTopFunction("github.com/valyala/fasthttp.(*workerPool).workerFunc"),
			goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.(*workerPool).Start.func2"),
			goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.updateServerDate.func1"))
	})
}

func TestClientThatLeavesLeavesNoGoroutine(t *testing.T) {
	// Closing keeps the upstream's idle connections from looking like leaks.
	closing := fake.Header("Connection", "close")
	upstream := fake.NewChat()
	t.Cleanup(upstream.Close)
	url := serve(t, upstream)
	running(t, "fasthttp.acceptConn")

	const (
		sources = `"sources":["Visitors who come by bicycle are welcome."]`
		serving = "fake.(*Chat).serve"
		judging = "judging.(*Judge).judgeClaim"
	)
	// Judging all of this would take minutes.
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "Each of the %d visitors who come by bicycle on a weekday %sgets a helmet [1]. ", i, strings.Repeat("and asks at the desk ", 10))
	}
	for _, stage := range []struct {
		name   string
		script fake.Step
		// in names the functions that are running once the stage is reached.
		in []string
	}{
		{"before the first token", fake.Stall(), []string{serving}},
		{"during a stall or hold-back", fake.Steps(fake.Begin(), fake.Deltas("Visitors get a helmet [1]. And"), fake.Stall()), []string{serving, "upstream.(*body).Read"}},
		{"during judging", fake.Answer(long.String()), []string{judging}},
	} {
		for _, agent := range []string{"plain", "live", "sentence", "whole"} {
			for _, stream := range []bool{true, false} {
				if agent == "plain" && stage.in[0] == judging {
					continue
				}
				t.Run(fmt.Sprintf("%s/%s/stream=%t", stage.name, agent, stream), func(t *testing.T) {
					before, ours := goleak.IgnoreCurrent(), `,"plumbline":{`+sources+"}"
					if agent == "plain" {
						ours = ""
					}
					upstream.Play(closing, stage.script)
					leave := post(t, url+"/v1/chat/completions",
						fmt.Sprintf(`{"model":"agent:%s","stream":%t,"messages":[{"role":"user","content":"Who gets a helmet?"}]%s}`, agent, stream, ours))
					for _, function := range stage.in {
						running(t, function)
					}
					leave()
					nothingLeft(t, before)
				})
			}
		}
	}
	t.Run("during a check", func(t *testing.T) {
		before := goleak.IgnoreCurrent()
		leave := post(t, url+"/v1/check", fmt.Sprintf(`{"answer":%q,%s}`, long.String(), sources))
		running(t, judging)
		leave()
		nothingLeft(t, before)
	})
}
