package harness

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// startTimeout leaves time for a first run to download the models.
const startTimeout = 5 * time.Minute

// shownLog is how many of the log's last bytes a failed test shows.
const shownLog = 32 << 10

// Server is a running "plumbline serve".
type Server struct {
	// URL has no path: "http://127.0.0.1:PORT".
	URL string
	// AdminURL is URL, unless the configuration has admin_listen.
	AdminURL string
	// Dir holds the configuration file, and so the data folder.
	Dir string

	cmd    *exec.Cmd
	log    lockedBuffer
	exited chan struct{}
	err    error
	killed bool
}

// Start serves a configuration until the test ends, and returns once it is
// ready. It adds the listen key, which the YAML must not have. Each entry of
// env is "NAME=value". The log is shown if the test fails.
func Start(t testing.TB, yaml string, env ...string) *Server {
	t.Helper()
	s := launch(t, t.TempDir(), yaml, env)
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Errorf("the server did not stop cleanly: %v", err)
		}
		if t.Failed() {
			log := s.Log()
			t.Logf("server log:\n%s", log[max(len(log)-shownLog, 0):])
		}
	})
	s.awaitReady(t)
	return s
}

var shared = struct {
	sync.Mutex
	servers map[string]*Server
}{servers: map[string]*Server{}}

// Shared is Start for a server that every test with the same YAML shares, since
// each start loads the models. Main stops it.
func Shared(t testing.TB, yaml string) *Server {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	s := shared.servers[yaml]
	if s == nil {
		dir, err := processDir()
		if err != nil {
			t.Fatal(err)
		}
		s = launch(t, dir, yaml, nil)
		AtExit(func() { _ = s.Stop() })
		s.awaitReady(t)
		shared.servers[yaml] = s
	}
	return s
}

func launch(t testing.TB, dir, yaml string, env []string) *Server {
	t.Helper()
	file := writeConfig(t, dir, yaml)
	s := &Server{Dir: dir, cmd: exec.Command(Binary(t), "serve", "--config", file), exited: make(chan struct{})}
	s.cmd.Dir, s.cmd.Env, s.cmd.Stdout, s.cmd.Stderr = dir, append(Environ(), env...), &s.log, &s.log
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		s.err = s.cmd.Wait()
		close(s.exited)
	}()
	return s
}

func writeConfig(t testing.TB, dir, yaml string) (file string) {
	t.Helper()
	file = filepath.Join(dir, "plumbline.yaml")
	if err := os.WriteFile(file, []byte(yaml+"\nlisten: 127.0.0.1:0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

var (
	listening      = regexp.MustCompile(`listening on (https?://[^\s"]+)[\s"]`)
	adminListening = regexp.MustCompile(`the metrics are on (https?://[^\s"]+)[\s"]`)
)

func (s *Server) awaitReady(t testing.TB) {
	t.Helper()
	for deadline := time.After(startTimeout); !s.ready(); {
		select {
		case <-s.exited:
			t.Fatalf("the server ended before it was ready (%v):\n%s", s.err, s.Log())
		case <-deadline:
			t.Fatalf("the server was not ready after %s:\n%s", startTimeout, s.Log())
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *Server) ready() bool {
	match := listening.FindStringSubmatch(s.Log())
	if match == nil {
		return false
	}
	s.URL, s.AdminURL = match[1], match[1]
	if admin := adminListening.FindStringSubmatch(s.Log()); admin != nil {
		s.AdminURL = admin[1]
	}
	response, err := client.Get(s.URL + "/readyz")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Log returns all that the server has printed.
func (s *Server) Log() string { return s.log.String() }

// Stop sends SIGTERM, waits, and returns the exit error. It may be called again.
func (s *Server) Stop() error {
	client.CloseIdleConnections()
	if s.killed {
		return nil
	}
	if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil && s.cmd.Process.Kill() == nil {
		<-s.exited // Windows has no SIGTERM, so the exit status says nothing.
		return nil
	}
	select {
	case <-s.exited:
		return s.err
	case <-time.After(Patience):
		_ = s.cmd.Process.Kill()
		<-s.exited
		return fmt.Errorf("still running %s after SIGTERM", Patience)
	}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
