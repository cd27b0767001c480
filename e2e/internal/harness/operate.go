package harness

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Signal sends a signal, and does not wait. It skips the test on Windows.
func (s *Server) Signal(t testing.TB, signal os.Signal) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	if err := s.cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// Kill ends the server without warning, and waits.
func (s *Server) Kill() {
	s.killed = true
	_ = s.cmd.Process.Kill() // It fails only if the server has ended.
	<-s.exited
}

// Wait returns the exit error of a server that has been told to stop.
func (s *Server) Wait(t testing.TB) error {
	t.Helper()
	select {
	case <-s.exited:
	case <-time.After(Patience):
		t.Fatalf("the server is still running after %s", Patience)
	}
	return s.err
}

// Reload replaces the configuration, sends SIGHUP, and returns the log's line about the outcome.
func (s *Server) Reload(t testing.TB, yaml string) string {
	t.Helper()
	writeConfig(t, s.Dir, yaml)
	from := len(s.Log())
	s.Signal(t, syscall.SIGHUP)
	return s.awaitLine(t, from, "reloaded", "reload refused")
}

// AwaitLog waits for a line of the log that holds the text, and returns it.
func (s *Server) AwaitLog(t testing.TB, text string) string {
	t.Helper()
	return s.awaitLine(t, 0, text)
}

func (s *Server) awaitLine(t testing.TB, from int, anyOf ...string) string {
	t.Helper()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		for line := range strings.Lines(s.Log()[from:]) {
			for _, text := range anyOf {
				if strings.Contains(line, text) {
					return line
				}
			}
		}
	}
	t.Fatalf("the log never said %q", anyOf)
	return ""
}

// Admin returns a client of the admin listener. It is only for requests.
func (s *Server) Admin() *Server { return &Server{URL: s.AdminURL} }
