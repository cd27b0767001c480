package hub

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestDownloadRecovers(t *testing.T) {
	type script = []http.HandlerFunc
	whole, rest := string(contents[weights]), "bytes=100-"
	head, garbage := cut(`"current"`, contents[weights][:100]), make([]byte, 100)
	for name, tc := range map[string]struct {
		unpinned bool
		script   script
		ranges   []string
	}{
		"cut":                 {false, script{head}, []string{"", rest}},
		"busy":                {false, script{reply(503, ""), reply(429, "")}, []string{"", "", ""}},
		"range ignored":       {false, script{head, reply(200, whole)}, []string{"", rest}},
		"range refused":       {false, script{head, reply(416, "")}, []string{"", rest, ""}},
		"wrong range":         {false, script{head, reply(206, whole[5:], "Content-Range", "bytes 5-6999/7000")}, []string{"", rest, ""}},
		"damaged start":       {false, script{cut("", garbage)}, []string{"", rest, ""}},
		"unpinned, same file": {true, script{head}, []string{"", rest}},
		"unpinned, new file":  {true, script{cut(`"old"`, garbage)}, []string{"", rest}},
		"unpinned, no ETag":   {true, script{cut("", garbage)}, []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			server, c := start(t, tc.script...)
			m := pinned()
			if tc.unpinned {
				m.SHA256 = nil
			}
			fetch(t, c, m)
			server.wantRanges(t, tc.ranges...)
		})
	}
}

func TestFailedDownloadSaysWhatToDoAndLeavesNoFile(t *testing.T) {
	for want, tc := range map[string]struct {
		handler  http.HandlerFunc
		requests int
	}{
		"HF_TOKEN":           {reply(401, ""), 1},
		"lacks this model":   {reply(404, ""), 1},
		"HTTP 502":           {reply(502, ""), attempts},
		"SHA-256":            {reply(200, "other weights"), 1},
		"web page":           {reply(200, "<html>Sign in</html>"), 1},
		"empty file":         {reply(200, ""), attempts},
		"unexpected EOF":     {cut("", contents[weights][:100]), attempts},
		"too many redirects": {reply(302, "", "Location", weights), maxRedirects},
	} {
		t.Run(want, func(t *testing.T) {
			server, c := start(t, slices.Repeat([]http.HandlerFunc{tc.handler}, tc.requests)...)
			_, err := c.Fetch(t.Context(), pinned())
			wantError(t, err, want, "owner/name", weights, "plumbline models pull", "HF_ENDPOINT", "hf download")
			if _, err := os.Stat(filepath.Join(c.Dir, "owner", "name", "abc", weights)); err == nil {
				t.Error("a file is in place")
			}
			if len(server.script) > 0 {
				t.Errorf("gave up %d requests early", len(server.script))
			}
			fetch(t, c, pinned())
		})
	}
}

func TestStalledDownloadIsRetried(t *testing.T) {
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	_, c := start(t, silent, func(w http.ResponseWriter, r *http.Request) {
		cut("", contents[weights][:100])(w, r)
		silent(w, r)
	})
	var log strings.Builder
	c.stall, c.Progress = 500*time.Millisecond, &log
	fetch(t, c, pinned())
	if strings.Count(log.String(), "no data for 500ms") < 2 || !strings.Contains(log.String(), "Resuming owner/name model.safetensors (7 kB)") {
		t.Errorf("progress:\n%s", &log)
	}
}

func TestCancelledDownloadResumesAtTheNextCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server, c := start(t, cut("", contents[weights][:100]), func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := c.Fetch(ctx, pinned()); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	fetch(t, c, pinned())
	server.wantRanges(t, "", "bytes=100-", "bytes=100-")
}

func TestCompletePartFileIsNotDownloadedAgain(t *testing.T) {
	server, c := start(t)
	path := filepath.Join(fetch(t, c, pinned()), weights)
	must(t, os.Rename(path, path+".part"))
	fetch(t, c, pinned())
	server.wantRanges(t, "", "bytes=7000-")
}

func TestConcurrentFetchesDownloadOnce(t *testing.T) {
	server, c := start(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { fetch(t, c, pinned()) })
	}
	wg.Wait()
	server.wantRanges(t, "")
}

func TestTokenGoesOnlyToTheEndpoint(t *testing.T) {
	seen := make(chan string, 2*attempts)
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Authorization")
		serve(w, r)
	}))
	defer store.Close()
	_, c := start(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Authorization")
		http.Redirect(w, r, store.URL+"/"+weights, http.StatusFound)
	})
	t.Setenv("HF_TOKEN", "secret\n")
	if fetch(t, c, pinned()); t.Failed() {
		return
	}
	if home, away := <-seen, <-seen; home != "Bearer secret" || away != "" {
		t.Errorf("the endpoint saw %q, the other server %q", home, away)
	}
}

func TestErrorsHideTheEndpointsPassword(t *testing.T) {
	server, c := start(t, reply(403, ""))
	host := strings.TrimPrefix(server.URL, "http://")
	for endpoint, want := range map[string]string{"http://me:secret@" + host: "HTTP 403", "me:secret@" + host: "not an http"} {
		t.Setenv("HF_ENDPOINT", endpoint)
		_, err := c.Fetch(t.Context(), pinned())
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%v shows the password", err)
		}
	}
}
