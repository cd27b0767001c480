//go:build linux && amd64 && !purego

package kernel

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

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
	// Emulation is slow, so no set is run on both.
	for processor, sets := range map[string][]string{
		"max":        {"neon-dot"},
		"cortex-a53": {"neon", "portable"},
	} {
		t.Run(processor, func(t *testing.T) {
			t.Parallel()
			only := "-test.run=/^(" + strings.Join(sets, "|") + ")$"
			output, err := exec.CommandContext(t.Context(), qemu, "-cpu", processor, tests, only, "-test.v", "-test.timeout=5m").CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			want := []string{"in use: " + sets[0] + "\n"}
			for _, set := range sets {
				want = append(want, "--- PASS: TestFlippedCodesKeepTheirSumsExact/"+set+" ")
			}
			for _, line := range want {
				if !strings.Contains(string(output), line) {
					t.Errorf("no %q in:\n%s", line, output)
				}
			}
		})
	}
}
