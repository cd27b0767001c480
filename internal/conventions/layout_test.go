// Package conventions holds the repository to its own rules.
package conventions

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

// rows orders the packages. Each imports only from rows above its own, and from its own subpackages.
var rows = [][]string{
	{"ground"},
	{"internal/queue"},
	{"internal/textfile", "internal/outside", "internal/logistic", "internal/testenv"},
	{"config", "internal/openai", "internal/nn", "internal/decide", "internal/telemetry", "internal/limit", "internal/store"},
	{"internal/upstream", "internal/systemone", "internal/chatjudge", "internal/embedded"},
	{"retrieval", "judging", "moderation", "enforce"},
	{"pipeline"},
	{"proxy", "eval", "mcp", "console"},
	{"cmd", "loadtest", "judging/cmd", "e2e", "internal/conventions"},
}

const fakes = "internal/fake"

func within(path, top string) bool { return path == top || strings.HasPrefix(path, top+"/") }

func place(path string) (row int, top string) {
	for row, tops := range slices.Backward(rows) {
		if i := slices.IndexFunc(tops, func(top string) bool { return within(path, top) }); i >= 0 {
			return row, tops[i]
		}
	}
	return -1, ""
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = testenv.Root(t)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestPackagesImportOnlyFromRowsAbove(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], "plumbline/")
		row, top := place(importer)
		if within(importer, fakes) {
			continue
		}
		if row < 0 {
			t.Errorf("%s has no row", importer)
		}
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, "plumbline/")
			if importedRow, importedTop := place(imported); ours && importedTop != top && (top != "loadtest" || !within(imported, fakes)) && importedRow >= row {
				t.Errorf("%s imports %s, which is not above it", importer, imported)
			}
		}
	}
}

func TestTheBinaryHoldsNoFake(t *testing.T) {
	for _, path := range goList(t, "-deps", "./cmd/plumbline") {
		if within(path, "plumbline/"+fakes) || path == "plumbline/internal/testenv" {
			t.Errorf("the binary imports %s", path)
		}
	}
}
