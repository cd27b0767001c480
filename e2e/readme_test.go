package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

// fencedBlocks returns a page's code blocks in one language.
func fencedBlocks(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// firstRun starts the server as the README does, and returns what it suggests trying.
func firstRun(t *testing.T) (suggestions string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), harness.Binary(t), "serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir())
	cmd.Dir, cmd.Env = t.TempDir(), harness.Environ()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.Contains(lines.Text(), "--upstream"); {
		suggestions += lines.Text() + "\n"
	}
	return suggestions
}

func TestTheFirstRunWorksAsTheReadmeAndItsOwnOutputSay(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		testenv.Missing(t, "curl is not installed")
	}
	suggestions := firstRun(t)
	commands := regexp.MustCompile(`curl -s (http://[^/]+).*\n.*`).FindAllStringSubmatch(suggestions, -1)
	if len(commands) != 2 {
		t.Fatalf("want a question and a wrong answer to try:\n%s", suggestions)
	}
	here := strings.NewReplacer("http://127.0.0.1:8787", commands[0][1])
	run := func(command string) gjson.Result {
		return gjson.Parse(harness.Succeed(t, "", "sh", "-c", here.Replace(command)))
	}
	if reply := run(commands[0][0]); reply.Get("plumbline.claims.0.verdict").Str != "supported" {
		t.Errorf("the question got %s", reply)
	}
	for _, wrong := range []string{commands[1][0], fencedBlocks(t, "README.md", "sh")[2]} {
		if reply := run(wrong); reply.Get("claims.0.verdict").Str != "not_supported" {
			t.Errorf("%s got %s", wrong, reply)
		}
	}
	python := harness.Tool(t, "python/bin/python", "test")
	contains(t, "the output", harness.Succeed(t, here.Replace(fencedBlocks(t, "README.md", "python")[0]), python, "-"),
		"supported You can keep a borrowed tool for 7 days.")
}

func TestTheManualsConfigurationsAreValid(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, page := range pages {
		for _, block := range fencedBlocks(t, filepath.Join("docs", filepath.Base(page)), "yaml") {
			if !regexp.MustCompile(`(?m)^(agents|judges|upstreams|checks):`).MatchString(block) {
				continue
			}
			files := map[string]string{"plumbline.yaml": regexp.MustCompile(`\$\{(\w+)\}`).ReplaceAllString(block, "value-of-$1")}
			for _, source := range regexp.MustCompile(`path: \./([\w.-]+)`).FindAllStringSubmatch(block, -1) {
				files[source[1]] = ""
			}
			out := harness.Run(t, "", harness.Binary(t), "config", "check", filepath.Join(writeFiles(t, files), "plumbline.yaml"))
			if out.Status != 0 {
				t.Errorf("%s: %s", filepath.Base(page), out.Stderr)
			}
		}
	}
}
