// Package sdk drives the built binary with official clients, and with a real chat model upstream.
package sdk

import (
	"path/filepath"
	"testing"

	"plumbline/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func runPython(t *testing.T, script string, args ...string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("python", script))
	if err != nil {
		t.Fatal(err)
	}
	return harness.Succeed(t, "", harness.Tool(t, "python/bin/python", "test"), append([]string{path}, args...)...)
}
