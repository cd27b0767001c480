package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

func TestCapturedRequestBecomesACase(t *testing.T) {
	chat().Play(fake.Answer(goodClaim))
	yaml := fmt.Sprintf("data_dir: %q\nupstreams: {default: {base_url: %q}}\nagents: {kept: {capture: {rate: 1}}}", t.TempDir(), chat().URL())
	body := harness.JSON(map[string]any{
		"model": "agent:kept", "messages": []any{map[string]string{"role": "user", "content": "What is the late fee?"}},
		"plumbline": map[string]any{"sources": []string{feeSource}},
	})
	id := harness.Start(t, yaml).Post(t, chatPath, body).Result(t).ID
	dir := writeFiles(t, map[string]string{"plumbline.yaml": yaml})
	config, suite := filepath.Join(dir, "plumbline.yaml"), filepath.Join(dir, "cases.jsonl")
	contains(t, "the list", cli(t, "", "eval", "add", "--list", "--config", config), id, "What is the late fee?")
	cli(t, "", "eval", "add", suite, "--capture", id, "--keep-answer", "--config", config)
	text, _ := os.ReadFile(suite)
	contains(t, "the suite", string(text), id, feeSource, goodClaim)
}

func TestInitDraftsEachKindAndNeverOverwrites(t *testing.T) {
	suite := filepath.Join(t.TempDir(), "cases.yaml")
	contains(t, "the drafts", cli(t, "", "eval", "init", suite), "ordinary-1", "silent-1", "conflict-1", "version-1")
	contains(t, "the error", harness.Run(t, "", harness.Binary(t), "eval", "init", suite).Stderr, "never overwritten")
}
