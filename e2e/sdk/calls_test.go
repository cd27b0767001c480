package sdk

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

// call is one request for a client to make, or one snippet to run.
type call struct {
	// Way is "CLIENT/ROUTE/STYLE", or "snippet".
	Way      string `json:"way"`
	BaseURL  string `json:"base_url"`
	Question string `json:"question"`
	Tool     bool   `json:"tool"`
	Stream   bool   `json:"stream"`
	Code     string `json:"code"`
}

// seen is what a client gave its caller.
type seen struct {
	// Text is the final answer, and Deltas the streamed pieces joined.
	Text, Deltas string
	Finish       string
	Result       json.RawMessage
	// Tool is a call's name and then its arguments.
	Tool string
	URLs []string
	// Events holds the number and type of each event of a Responses stream.
	Events [][2]any
	Error  string
	Status int
}

// A driver makes all its calls in one process, since the clients take seconds to load.
type driver func(t *testing.T, calls []call) []seen

func drivePython(t *testing.T, calls []call) []seen {
	t.Helper()
	script := filepath.Join(testenv.Root(t), "e2e", "sdk", "python", "drive.py")
	return drive(t, calls, harness.Tool(t, "python/bin/python", "test"), script)
}

// driveNode runs a copy of the scripts, since Node looks for packages only beside or above them.
func driveNode(t *testing.T, calls []call) []seen {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		testenv.Missing(t, "Node is not installed")
	}
	dir := t.TempDir()
	if err := os.Symlink(harness.Tool(t, "node/node_modules", "test"), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS("node")); err != nil {
		t.Fatal(err)
	}
	return drive(t, calls, node, filepath.Join(dir, "drive.mjs"))
}

func drive(t *testing.T, calls []call, interpreter, script string) (all []seen) {
	t.Helper()
	out := harness.Succeed(t, harness.JSON(calls), interpreter, script)
	if err := json.Unmarshal([]byte(out), &all); err != nil || len(all) != len(calls) {
		t.Fatalf("want %d reports, got (%v):\n%.2000s", len(calls), err, out)
	}
	return all
}
