package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		{reword, "We will then notify you (such as by post).", "We shall then inform you."},
	} {
		if got := c.edit(c.sentence); got != c.want {
			t.Errorf("%q: got %q, want %q", c.sentence, got, c.want)
		}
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
