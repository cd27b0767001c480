package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

func cli(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	return harness.Succeed(t, stdin, harness.Binary(t), args...)
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAskShowsEachClaimWithItsEvidence(t *testing.T) {
	out := cli(t, "", "ask", "--data-dir", t.TempDir(), "How long can I keep a borrowed tool?")
	contains(t, "the output", out, "No chat model is set", "✓ supported", "[1] borrowing.md, §2.1: supports", "“You can keep a borrowed tool for 7 days.”")
	if strings.Contains(out, "\x1b") {
		t.Error("colour went to a pipe")
	}
}

func TestAskRefusesWhatTheDocumentsDoNotCover(t *testing.T) {
	out := gjson.Parse(cli(t, "", "ask", "--data-dir", t.TempDir(), "--json", "What is the capital of France?"))
	if out.Get("plumbline.action").Str != "refused" || strings.Contains(out.Get("answer").Str, "[1]") {
		t.Errorf("got %s", out)
	}
}

func TestAskFindsTheLiabilityCapInRealTerms(t *testing.T) {
	out := gjson.Parse(cli(t, "", "ask", "--docs", testenv.Data(t, "docs/policies"), "--data-dir", t.TempDir(), "--json",
		"What is the limit on total liability under the corporate terms?"))
	claim := out.Get(`plumbline.claims.#(text%"*12 months*")`)
	source := out.Get("plumbline.sources.#(n==" + claim.Get("citations.0.n").Raw + ")")
	if claim.Get("verdict").Str != "supported" || !strings.HasPrefix(source.Get("section").Str, "N. ") ||
		source.Get("document").Str != "github-corporate-terms-of-service.md" {
		t.Errorf("got %s", out)
	}
}

func TestIndexSkipsWhatItCannotReadAndRedoesOnlyWhatChanged(t *testing.T) {
	docs := writeFiles(t, map[string]string{"a.md": "Parking is free.", "b.txt": "Dogs are welcome.", "c.md": "\x00\x01\x02\x00\xff"})
	args := []string{"--docs", docs, "--data-dir", t.TempDir()}
	first := harness.Run(t, "", harness.Binary(t), append([]string{"index"}, args...)...)
	contains(t, "the output", first.Stdout, "2 indexed, 0 unchanged, 0 removed, 1 skipped")
	contains(t, "the output", first.Stderr, "c.md")
	if err := os.WriteFile(filepath.Join(docs, "a.md"), []byte("Parking costs $4 an hour."), 0o600); err != nil {
		t.Fatal(err)
	}
	contains(t, "the output", cli(t, "", append([]string{"index"}, args...)...), "1 indexed, 1 unchanged")

	found := strings.Split(strings.TrimSpace(cli(t, "parking\r\npets\r\n", append([]string{"search", "--json"}, args...)...)), "\n")
	if len(found) != 2 || gjson.Get(found[0], "0.text").Str != "Parking costs $4 an hour." || gjson.Get(found[1], "0.document").Str != "b.txt" {
		t.Errorf("got %q", found)
	}
}

func TestCheckKeepsOrderAndNamesABadLine(t *testing.T) {
	lines := `{"answer": "The café opens at 9 am [1].", "sources": ["The café opens at 9 am."]}
{"answer": "broken
{"claims": ["The late fee is $20 [1]."], "sources": ["A late payment costs $25."]}
`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	for name, saved := range map[string]string{"clean": lines, "windows": "\ufeff" + strings.ReplaceAll(lines, "\n", "\r\n"), "utf16": utf16} {
		out := harness.Run(t, saved, harness.Binary(t), "check")
		got := gjson.Get(out.Stdout, "..#.[claims.0.text,claims.0.verdict,error.code]").Raw
		want := `[["The café opens at 9 am.","supported"],["malformed_json"],["The late fee is $20.","not_supported"]]`
		if got != want || out.Status != 2 {
			t.Errorf("%s: status %d, %s", name, out.Status, got)
		}
		contains(t, "the output", out.Stderr, "line 2")
	}
}

func TestBadUsageExitsWithTwoAndNamesTheCause(t *testing.T) {
	dir := writeFiles(t, map[string]string{"good.yaml": "agents: {a: {}, b: {}}", "bad.yaml": "agents:\n  a: {stirct: true}"})
	good, bad := filepath.Join(dir, "good.yaml"), filepath.Join(dir, "bad.yaml")
	contains(t, "the output", cli(t, "", "config", "check", "--config", good), "is valid: 2 agents")
	for cause, args := range map[string][]string{
		"bad.yaml:2:":                  {"config", "check", bad},
		`did you mean "strict"`:        {"serve", "--config", bad},
		"--allow-network-without-keys": {"serve", "--listen", "0.0.0.0:0"},
		"does not exist":               {"ask", "--docs", "nowhere", "Why?"},
		"--agent: a, b":                {"ask", "--config", good, "Why?"},
		"give a question":              {"ask"},
		"not both":                     {"index", "--config", good, "--docs", dir},
		"unknown flag":                 {"serve", "--lisen", "x"},
		"unknown command":              {"models", "pul"},
	} {
		if out := harness.Run(t, "", harness.Binary(t), args...); out.Status != 2 || !strings.Contains(out.Stderr, cause) {
			t.Errorf("%v: status %d, want 2 and %q:\n%s", args, out.Status, cause, out.Stderr)
		}
	}
}

func TestAskCitesTheSectionAndPageOfAPDF(t *testing.T) {
	out := cli(t, "", "ask", "--docs", testenv.Data(t, "docs/contracts/bonterms-cloud-terms.pdf"), "--data-dir", t.TempDir(), "What is the liability cap?")
	contains(t, "the output", out, "bonterms-cloud-terms.pdf, §16.1, p. 3: supports", "12 months")
}
