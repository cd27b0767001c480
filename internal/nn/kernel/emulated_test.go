//go:build linux && amd64 && !purego

package kernel

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"plumbline/internal/testenv"
)

// passedSet finds the subtests of withEach, which come in order of preference.
var passedSet = regexp.MustCompile(`--- PASS: TestFlippedCodesKeepTheirSumsExact/(\S+)`)

func TestARM64PassesUnderEmulation(t *testing.T) {
	qemu, err := exec.LookPath("qemu-aarch64")
	if err != nil {
		testenv.Missing(t, "qemu-aarch64 is not installed (Debian: qemu-user)")
	}
	// Listing the folder makes a cached result depend on the arm64 files too.
	if _, err := os.ReadDir("."); err != nil {
		t.Fatal(err)
	}
	tests := filepath.Join(t.TempDir(), "arm64.test")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", tests, ".")
	build.Env = append(os.Environ(), "GOARCH=arm64", "GOARM64=v8.0", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for processor, want := range map[string][]string{
		"max":        {"neon-dot", "neon", "portable"},
		"cortex-a53": {"neon", "portable"},
	} {
		t.Run(processor, func(t *testing.T) {
			t.Parallel()
			output, err := exec.CommandContext(t.Context(), qemu, "-cpu", processor, tests, "-test.v", "-test.timeout=5m").CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			var got []string
			for _, match := range passedSet.FindAllSubmatch(output, -1) {
				got = append(got, string(match[1]))
			}
			if !slices.Equal(got, want) {
				t.Errorf("ran %v, want %v", got, want)
			}
		})
	}
}
