package hub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const weights = "model.safetensors"

var contents = map[string][]byte{
	"config.json":    []byte(`{"model_type":"bert"}`),
	"tokenizer.json": []byte(`{"model":{}}`),
	weights:          bytes.Repeat([]byte("0123456"), 1000),
}

func pinned() Model {
	m := Model{Repo: "owner/name", Revision: "abc", SHA256: map[string]string{}}
	for name, data := range contents {
		m.SHA256[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return m
}

// A mirror serves the model. Its script answers the first requests for the weights.
type mirror struct {
	*httptest.Server
	mu     sync.Mutex
	script []http.HandlerFunc
	ranges []string // the Range header of each request for the weights
}

func start(t *testing.T, script ...http.HandlerFunc) (*mirror, Client) {
	t.Helper()
	m := &mirror{script: script}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	t.Setenv("HF_ENDPOINT", m.URL+"/")
	t.Setenv("HF_TOKEN", "")
	t.Setenv("PLUMBLINE_MODELS", "")
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	return m, Client{Dir: t.TempDir(), backoff: time.Millisecond}
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if path.Dir(r.URL.Path) != "/owner/name/resolve/abc" {
		http.NotFound(w, r)
		return
	}
	handler := serve
	m.mu.Lock()
	if path.Base(r.URL.Path) == weights {
		m.ranges = append(m.ranges, r.Header.Get("Range"))
		if len(m.script) > 0 {
			handler, m.script = m.script[0], m.script[1:]
		}
	}
	m.mu.Unlock()
	handler(w, r)
}

func (m *mirror) wantRanges(t *testing.T, want ...string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Equal(m.ranges, want) {
		t.Errorf("requested ranges %q, want %q", m.ranges, want)
	}
}

func serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", `"current"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(contents[path.Base(r.URL.Path)]))
}

// cut promises the whole file, and sends data.
func cut(etag string, data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", etag)
		w.Header().Set("Content-Length", fmt.Sprint(len(contents[weights])))
		_, _ = w.Write(data)
		w.(http.Flusher).Flush()
	}
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) == 2 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fetch fails the test unless the model arrives whole.
func fetch(t *testing.T, c Client, m Model) string {
	t.Helper()
	dir, err := c.Fetch(t.Context(), m)
	if err != nil {
		t.Error(err)
	}
	for name, want := range contents {
		if got, err := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(got, want) {
			t.Errorf("%s differs from the server's (%v)", name, err)
		}
	}
	return dir
}

func fillByHand(t *testing.T, root string) string {
	t.Helper()
	dir := filepath.Join(root, "owner", "name")
	must(t, os.MkdirAll(dir, 0o755))
	for name, data := range contents {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v lacks %q", err, part)
		}
	}
}
