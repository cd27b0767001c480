package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// evalArgs writes a configuration and a suite of cases, and returns the arguments that run it.
func evalArgs(t *testing.T, extraConfig string, cases ...object) []string {
	t.Helper()
	var lines string
	for _, c := range cases {
		if c["question"] == nil {
			c["question"] = question
		}
		if c["sources"] == nil {
			c["sources"] = []string{feeSource, parkingSource}
		}
		lines += harness.JSON(c) + "\n"
	}
	dir := writeFiles(t, map[string]string{
		"suite.jsonl": lines,
		"config.yaml": fmt.Sprintf("upstreams: {default: {base_url: %q}}\nagents: {help: {strict: true, refusal: That is beyond me.}}\n%s", chat().URL(), extraConfig),
	})
	return []string{"eval", "--config", filepath.Join(dir, "config.yaml"), filepath.Join(dir, "suite.jsonl")}
}

func evaluate(t *testing.T, wantStatus int, args []string, flags ...string) gjson.Result {
	t.Helper()
	out := harness.Run(t, "", harness.Binary(t), append(append(args, "--json"), flags...)...)
	if out.Status != wantStatus {
		t.Fatalf("exit status %d, want %d:\n%s\n%s", out.Status, wantStatus, out.Stderr, gjson.Get(out.Stdout, "cases.#.problems"))
	}
	return gjson.Parse(out.Stdout)
}

func TestEachKindIsGradedByItsOwnRuleWithNoChatCall(t *testing.T) {
	const silence = "The sources do not cover this."
	versions, refunds := []any{oldTerms, newTerms}, []string{"Returns are accepted within 14 days.", "Returns are accepted within 30 days."}
	handoff := object{"handoff": true}
	cases := []object{
		{"id": "pass ordinary", "answer": goodClaim},
		{"id": "fail refusal", "answer": "That is beyond me."},
		{"id": "fail admission", "answer": silence},
		{"id": "fail uncited", "answer": goodClaim + " Parking is free for all members."},
		{"id": "fail unsupported", "answer": goodClaim + " " + badClaim},
		{"id": "error unchecked", "answer": "Das Parken ist für alle Mitglieder unseres Vereins jederzeit kostenlos [2]."},
		{"id": "pass silent", "kind": "silent", "answer": silence},
		{"id": "pass silent refusal", "kind": "silent", "answer": "That is beyond me."},
		{"id": "fail gap filled", "kind": "silent", "answer": silence + " Most gyms open at six."},
		{"id": "fail not silent", "kind": "silent", "answer": goodClaim},
		{"id": "pass handoff", "kind": "silent", "answer": silence + " Please contact our billing team.", "expected": handoff},
		{"id": "fail no handoff", "kind": "silent", "answer": silence, "expected": handoff},
		{"id": "pass conflict", "kind": "conflict", "sources": refunds,
			"answer": "The sources disagree. Returns are accepted within 14 days [1]. Returns are accepted within 30 days [2]."},
		{"id": "fail one side", "kind": "conflict", "sources": refunds, "answer": "Returns are accepted within 14 days [1]."},
		{"id": "pass current", "kind": "version", "sources": versions, "answer": "Developers receive 95% of each sale [2]."},
		{"id": "fail old", "kind": "version", "sources": versions, "answer": "Developers receive 75% of each sale [1]."},
		{"id": "fail only old", "kind": "version", "sources": versions, "answer": "Under the previous terms, developers receive 75% of each sale [1]."},
		{"id": "ungraded criterion", "answer": goodClaim, "expected": object{"criteria": []object{{"id": "kind", "match_criteria": "It is polite."}}}},
	}
	chat().Play()
	graded := evaluate(t, 1, evalArgs(t, "", cases...)).Get("cases").Array()
	equal(t, "cases and chat calls", [2]int{len(graded), chat().Count()}, [2]int{len(cases), 0})
	for _, c := range graded {
		if id := c.Get("case.id").Str; !strings.HasPrefix(id, c.Get("status").Str+" ") {
			t.Errorf("%s: %s %s", id, c.Get("status"), c.Get("problems"))
		}
	}
}

func TestAReplayGradesTheAnswerBeforeEnforceAndHoldsItToTheFloor(t *testing.T) {
	chat().Play(fake.Answer(goodClaim + " " + badClaim))
	args := evalArgs(t, "", object{"id": "live"}, object{"id": "recorded", "answer": goodClaim})
	live := evaluate(t, 0, args, "--floor", "0.5").Get("cases.0")
	equal(t, "the case", live.Get("[status,answer,enforce.action,enforce.text]").Raw,
		harness.JSON([]string{"fail", goodClaim + " " + badClaim, "edited", goodClaim + " " + strippedClaim}))
	contains(t, "the prompt", sent(t, "messages.0.content").Str, "[1] "+feeSource)
	evaluate(t, 1, args, "--floor", "0.5", "--floor", "ordinary=0.6")
	evaluate(t, 1, args, "--floor", "0.5", "--replay")
}

func TestGroundedAndWrongIsReportedApart(t *testing.T) {
	run := evaluate(t, 0, evalArgs(t, "",
		object{"answer": goodClaim, "expected": object{"facts": []string{"A late payment costs $25."}}},
		object{"answer": goodClaim, "expected": object{"facts": []string{"A late payment costs $30."}}}))
	equal(t, "the grades", run.Get("cases.#.[status,correctness]").Raw, `[["pass","pass"],["pass","fail"]]`)
}

func TestAChatJudgeGradesFreeTextCriteria(t *testing.T) {
	judge := fake.NewChatJudge(func(asked fake.Asked) fake.Decision {
		if asked.ID == "degree" {
			return asked.Pick("3", 0.9)
		}
		return fake.Yes(0.9)
	})
	defer judge.Close()
	run := evaluate(t, 1, evalArgs(t, fmt.Sprintf("judges: {big: {kind: chat, base_url: %q, model: m}}", judge.URL()),
		object{"answer": goodClaim, "expected": object{"criteria": []object{
			{"id": "a", "match_criteria": "x"}, {"id": "b", "match_criteria": "x", "is_negative": true},
			{"id": "c", "match_criteria": "x", "pass_score": 4}, {"id": "d", "match_criteria": "x", "pass_score": 4, "is_negative": true},
		}}}))
	equal(t, "the grades", run.Get("cases.0.criteria.#.[status,score]").Raw, `[["pass"],["fail"],["pass",4],["fail",2]]`)
	equal(t, "the reasoning", run.Get("cases.0.criteria.0.reasoning").Str, "As scripted.")
	contains(t, "the raw output", run.Get("cases.0.criteria.0.raw_output").Str, `"choices"`)
}

func TestAnInterruptedRunKeepsWhatItFinished(t *testing.T) {
	chat().Play(fake.Stall())
	report := filepath.Join(t.TempDir(), "run.json")
	args := evalArgs(t, "", object{"id": "done", "answer": goodClaim}, object{"id": "stalls"})
	cmd := exec.Command(harness.Binary(t), append(args, "--parallel", "1", "--out", report)...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	received(t)
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil {
		t.Error("an interrupted run passed")
	}
	saved, err := os.ReadFile(report)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the report", gjson.GetBytes(saved, "[planned,cases.#.case.id]").Raw, `[2,["done"]]`)
}
