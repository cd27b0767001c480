// Package harness builds the plumbline binary, runs it, and talks to it as a client.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// process holds what lives as long as the test process.
var process struct {
	sync.Mutex
	cleanups []func()
}

// Main is the TestMain of a package that uses the harness. After the tests, it
// stops shared servers and removes the binary.
func Main(m *testing.M) {
	m.Run()
	for _, cleanup := range slices.Backward(process.cleanups) {
		cleanup()
	}
}

// AtExit has Main call cleanup after the last test.
func AtExit(cleanup func()) {
	process.Lock()
	defer process.Unlock()
	process.cleanups = append(process.cleanups, cleanup)
}

func processDir() (string, error) {
	dir, err := os.MkdirTemp("", "plumbline-e2e-")
	if err == nil {
		AtExit(func() { _ = os.RemoveAll(dir) })
	}
	return dir, err
}

var build = sync.OnceValues(func() (string, error) {
	dir, err := processDir()
	if err != nil {
		return "", err
	}
	// Windows needs the suffix, and the others do not mind it.
	path := filepath.Join(dir, "plumbline.exe")
	if out, err := exec.Command("go", "build", "-o", path, "plumbline/cmd/plumbline").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

// Binary returns the path of the binary, which is built once for each test process.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Environ is this process's environment, without the variables that would send
// the binary to a developer's own chat server or collector.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENAI_") || strings.HasPrefix(entry, "OTEL_")
	})
}
