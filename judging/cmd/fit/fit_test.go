package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/ground"
)

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		edit           func(string) string
		sentence, want string
	}{
		{negate, "You may resell it.", "You may not resell it."},
		{negate, "It is yours, but you cannot resell it.", "It is yours, but you can resell it."},
		{negate, "Fees apply.", ""},
		{oppose, "Pay before the first day.", "Pay after the first day."},
		{swapParties, "Customer pays Provider.", "Provider pays Customer."},
		{swapParties, "Customer and Provider agree.", ""},
		{changeNumber, "Section 4 allows 30 days.", "Section 4 allows 46 days."},
		{replaceName, "We tell GitHub at once.", "We tell Texas at once."},
		{changeUnit, "Pay within 30 days.", "Pay within 30 weeks."},
		{changeUnit, "Pay $30.", "Pay €30."},
		{changeSection, "See Section 9.", "See Section 10."},
		{changeSection, "See Section D.", "See Section E."},
		{misquote, "We will pay.", `The policy says: "We shall pay."`},
		{dropException, "We do not read your private files, unless you ask.", "We do not read your private files."},
		{reword, "We will then notify you (such as by post).", "We shall then inform you."},
	} {
		if got := c.edit(c.sentence); got != c.want {
			t.Errorf("%q: got %q, want %q", c.sentence, got, c.want)
		}
	}
}

func TestAnUncheckedClaimIsNeitherRightNorRemoved(t *testing.T) {
	scores := claimScores{"set", []scoredClaim{
		{ground.Claim{Verdict: ground.Supported, Support: new(1.0)}, true},
		{ground.Claim{Verdict: ground.NotSupported, Support: new(0.0), Findings: []ground.Finding{{}}}, true},
		{ground.Claim{Verdict: ground.NotSupported, Support: new(0.05)}, false},
		{ground.Claim{}, false},
	}}
	want := "| set | 4 | 50.0% | 0.250 | 50.0% | 50.0% | 50.0% | 50.0% | 25.0% |\n"
	if got := scores.row(scores.percent(scoredClaim.right)); got != want {
		t.Errorf("got %s", got)
	}
	if bins := scores.bins(); bins[0] != (bin{2, 0.05, 1}) || bins[9] != (bin{1, 1, 1}) {
		t.Errorf("got %v", bins)
	}
}

func TestCacheIsKeyedByRevisionAndInput(t *testing.T) {
	dir, calls := t.TempDir(), 0
	for _, c := range []struct {
		revision string
		input    []string
		want     int
	}{{"a", []string{"x", "y"}, 1}, {"a", []string{"xy", ""}, 2}, {"b", []string{"x", "y"}, 3}, {"a", []string{"x", "y"}, 1}} {
		outputs, err := openCache[int](dir, "test", c.revision)
		if err != nil {
			t.Fatal(err)
		}
		got, err := outputs.get(func() (int, error) { calls++; return calls, nil }, c.input...)
		if err != nil || got != c.want {
			t.Errorf("%+v: got %d, %v", c, got, err)
		}
		if err := outputs.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "claims"), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "claims", "contractnli.jsonl"), []byte("{}\n\n{oops\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		`"data" not set`:      {"claims"},
		"contractnli.jsonl:3": {"claims", "--data", dir},
		`named "luck"`:        {"claims", "--data", dir, "--without", "luck"},
	} {
		command := newCommand()
		command.SetArgs(args)
		command.SetErr(io.Discard)
		if err := command.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", args, err, want)
		}
	}
}
