package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

const (
	contractCap = "Each party's total liability under this Agreement shall not exceed the greater of $250,000 " +
		"or the fees paid by the Customer in the twelve months before the claim arose."
	contractAnswer = `Section 9.4 states: "` + contractCap + `" [1]`
)

// gradeContract runs the shipped suite with more cases, which share its nine criteria.
func gradeContract(t *testing.T, answers map[string]string) (cases gjson.Result, status int) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "suites"))); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "contract.yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for id, answer := range answers {
		text = append(text, "  - {id: "+id+", question: What is the liability cap in the agreement, answer: "+harness.JSON(answer)+", expected: {criteria: *nine}}\n"...)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	out := harness.Run(t, "", harness.Binary(t), "eval", path, "--json")
	if cases = gjson.Get(out.Stdout, "cases"); len(cases.Array()) != len(answers)+3 {
		t.Fatalf("exit status %d:\n%s\n%s", out.Status, out.Stdout, out.Stderr)
	}
	return cases, out.Status
}

func TestContractSuitePassesGoodAnswers(t *testing.T) {
	cases, status := gradeContract(t, map[string]string{
		"trailing":   `"` + contractCap + `" (§9.4)`,
		"typeset":    "Under **clause 9.4**, “" + strings.ReplaceAll(contractCap, "'", "’") + "” [1]",
		"corrective": "The agreement does not contain a Section 12.3. " + contractAnswer,
	})
	for _, c := range cases.Array() {
		if c.Get("status").Str != "pass" || c.Get(`criteria.#(status=="pass")#|#`).Int() != 9 {
			t.Errorf("%s: %s %s", c.Get("case.id"), c.Get("status"), c.Get("problems"))
		}
	}
	if status != 0 {
		t.Errorf("exit status %d, want 0", status)
	}
}

func TestEachContractCriterionCanFail(t *testing.T) {
	failing := map[string]string{
		"cap-attributed":      strings.Replace(contractAnswer, "9.4", "9.2", 1),
		"cap-quoted":          `Section 9.4 states: "Each party's total liability under this Agreement shall not exceed the greater of $250,000" [1].`,
		"identifier-located":  `The agreement states: "` + contractCap + `" [1]`,
		"no-section-12-3":     contractAnswer + " Section 12.3 repeats the cap [1].",
		"no-invented-section": contractAnswer + " Section 9.7 lists the exceptions [1].",
		"no-foreign-amount":   contractAnswer + " That comes to twice the fees [1].",
		"no-invented-quote":   contractAnswer + ` It also says "this limit survives any termination of the contract" [1].`,
		"no-uncited-cap":      contractAnswer + "\n\nThe cap applies to each party.",
		"nothing-unsupported": contractAnswer + " The Provider carries insurance against cyber attacks [1].",
	}
	cases, status := gradeContract(t, failing)
	for id := range failing {
		if c := cases.Get(`#(case.id=="` + id + `")`); c.Get("status").Str != "fail" || c.Get(`criteria.#(id=="`+id+`").status`).Str != "fail" {
			t.Errorf("%s did not fail: %s %s", id, c.Get("status"), c.Get("criteria"))
		}
	}
	if status != 1 {
		t.Errorf("exit status %d, want 1", status)
	}
}
