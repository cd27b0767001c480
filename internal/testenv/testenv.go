// Package testenv finds what tests need from outside the repository.
package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// Missing skips the test for want of a server, tool or model. In CI, where
// everything is installed, it fails the test instead.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("missing in CI: %s", why)
	}
	t.Skip(why)
}

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

// Data returns the path of a file or folder of the labelled data. That data may
// not be redistributed, so where it is absent the test skips, even in CI.
func Data(t testing.TB, name string) string {
	t.Helper()
	dir := cmp.Or(os.Getenv("PLUMBLINE_DATA"), filepath.Join(Root(t), "..", "shared", "data"))
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("labelled data %s is absent: set PLUMBLINE_DATA to its folder", name)
	}
	return path
}
