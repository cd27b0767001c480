package harness

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

// Tool returns the path of a program under .tools, such as "python/bin/python",
// and skips the test if the named make target has not installed it.
func Tool(t testing.TB, path, target string) string {
	t.Helper()
	full := filepath.Join(testenv.Root(t), ".tools", filepath.FromSlash(path))
	if _, err := os.Stat(full); err != nil {
		testenv.Missing(t, ".tools/"+path+" is not installed: run make "+target)
	}
	return full
}

// Output is what a command left behind.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a program to its end in an empty folder, away from the checkout.
func Run(t testing.TB, stdin, program string, args ...string) Output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = t.TempDir(), Environ(), strings.NewReader(stdin), &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Succeed is Run for a program that must exit with 0. It returns the standard output.
func Succeed(t testing.TB, stdin, program string, args ...string) string {
	t.Helper()
	out := Run(t, stdin, program, args...)
	if out.Status != 0 {
		t.Fatalf("exit status %d:\n%s\n%s", out.Status, out.Stdout, out.Stderr)
	}
	return out.Stdout
}
