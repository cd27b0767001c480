package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"plumbline/internal/testenv"
)

func loadText(t *testing.T, text string, flags Flags) (*Config, error) {
	t.Helper()
	t.Setenv("OPENAI_BASE_URL", os.Getenv("TEST_BASE_URL"))
	t.Setenv("OPENAI_API_KEY", os.Getenv("TEST_API_KEY"))
	dir := t.TempDir()
	path := filepath.Join(dir, "plumbline.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(dir, "docs"), 0o700); err != nil {
		t.Fatal(err)
	}
	return Load(path, flags)
}

func mustLoad(t *testing.T, text string) *Config {
	t.Helper()
	cfg, err := loadText(t, text, Flags{})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func wantError(t *testing.T, text string, line int, parts ...string) {
	t.Helper()
	_, err := loadText(t, text, Flags{})
	if err == nil {
		t.Fatalf("accepted:\n%s", text)
	}
	for _, part := range append(parts, fmt.Sprintf("plumbline.yaml:%d:", line)) {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func TestFaultsNameFileLineAndRemedy(t *testing.T) {
	t.Setenv("EMPTY", "")
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"agents:\n  help:\n    stirct: true", 3, `did you mean "strict"?`},
		{"\nzzzzzz: 1", 2, "use one of: "},
		{"agents:\n  help:\n    release: sentance", 3, `did you mean "sentence"?`},
		{"agents:\n  help:\n    strict: maybe", 3, "neither true nor false"},
		{"checks:\n  citations:\n    timeout: 20", 3, "such as 20s"},
		{"checks:\n  citations: {auto_accept: 80}", 2, "from 0 to 1"},
		{"checks:\n  citations: {auto_accept: .nan}", 2, "from 0 to 1"},
		{"checks:\n  citations: {auto_accept: 0.3}", 2, "above 0.5"},
		{"checks:\n  citations: {max_pairs: 0}", 2, "1 or more"},
		{"keys:\n- name: a\n  key: \"${EMPTY}\"", 3, "${EMPTY} is empty"},
		{"keys:\n- name: a\n  key:", 3, "is empty"},
		{"keys:\n- name: a\n  key: ${NEVER_SET}", 3, "NEVER_SET is not set"},
		{"keys:\n- name: a", 2, "needs a key"},
		{"keys:\n- {name: a, key: x}\n- {name: b, key: x}", 3, "same secret"},
		{"keys:\n- {name: a, key: x, agents: [hlep]}\nagents: {help: {}}", 2, `did you mean "help"?`},
		{"agents:\n  help:\n    auto_accept: 0.9", 3, "platform-only: set checks.citations.auto_accept"},
		{"agents:\n  help:\n    checks:\n      citations: {mode: enforce, auto_accept: 0.9}", 4, "platform-only"},
		{"agents:\n  help:\n    upstream: defaulz", 3, `did you mean "default"?`},
		{"agents:\n  help:\n    sources: [{path: nowhere}]", 3, "does not exist"},
		{"agents:\n  help:\n    sources: docs", 3, "must be a list"},
		{"agents:\n  help: {audience: public, release: live}", 2, "whole or sentence"},
		{"agents:\n  help: {anonymous: true}", 2, "audience: public"},
		{"agents:\n  a/b: {}", 2, "goes in URLs"},
		{"listen: 0.0.0.0:80", 1, "allow_network_without_keys"},
		{"listen: ':80'", 1, "allow_network_without_keys"},
		{"listen: 8787", 1, "host and port"},
		{"data_dir: a\ndata_dir: b", 2, "already set on line 1"},
		{"upstreams:\n  default: {base_url: api.openai.com}", 2, "not an http or https URL"},
		{"upstreams:\n  other: {api_key: x}", 2, "needs a base_url"},
		{"checks:\n  scope: {judge: gup}\njudges: {gpu: {kind: systemone, base_url: 'http://g'}}", 2, `did you mean "gpu"?`},
		{"judges:\n  m: {kind: moderations, base_url: 'http://g'}\nchecks: {citations: {judge: m}}", 3, "only moderates"},
		{"judges:\n  c: {kind: chat, base_url: 'http://g'}", 2, "needs a model"},
		{"judges:\n  embedded: {escalate_to: embedded}", 2, "systemone or chat"},
		{"agents:\n  a:\n    moderation: {input: {violence: flag}}", 3, "may only tighten"},
		{"checks:\n  moderation: {input: {violence: support}}", 2, "self_harm only"},
		{"checks:\n  moderation: {input: {violense: flag}}", 2, `did you mean "violence"?`},
		{"agents:\n  a: {audience: public, checks: {moderation: false}}", 2, "always moderated"},
		{"agents:\n  a:\n    checks: {scope: {in_scope: 0.4}}", 3, "platform-only"},
		{"agents:\n\thelp: {}", 2, "indent with spaces"},
		{"data_dir: a\n---\ndata_dir: b", 2, "second YAML document"},
	} {
		t.Run(c.want, func(t *testing.T) { wantError(t, c.text, c.line, c.want) })
	}
}

func TestEveryFaultIsReportedAtOnce(t *testing.T) {
	wantError(t, "lisen: x\nagents:\n  a: {strict: 7}", 1, "plumbline.yaml:3:")
}

func TestVariablesStayText(t *testing.T) {
	t.Setenv("TRICKY", "a\"\nlisten: 0.0.0.0:1 #${X}")
	t.Setenv("PAIRS", "7")
	cfg := mustLoad(t, `
checks: {citations: {max_pairs: "${PAIRS}", timeout: "${UNSET:-3s}"}}
agents:
  a: {instructions: "${TRICKY}", description: "costs $5, $${KEPT}"}`)
	agent, citations := cfg.Agents["a"], cfg.Checks.Citations
	if agent.Instructions != os.Getenv("TRICKY") || agent.Description != "costs $5, ${KEPT}" || cfg.Listen != "127.0.0.1:8787" {
		t.Errorf("got %+v on %s", agent, cfg.Listen)
	}
	if citations.MaxPairs != 7 || citations.Timeout != 3*time.Second || citations.AutoAccept != 0.8 {
		t.Errorf("got %+v", citations)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := "agents:\n  a: &a\n    refusal: Désolé.\n    checks: {citations: off}\n  b:\n    <<: *a\n    strict: yes\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"clean": text, "bom": "\ufeff" + text, "crlf": strings.ReplaceAll(text, "\n", "\r\n"),
		"utf16": utf16, "1252": strings.ReplaceAll(text, "é", "\xe9"), "markers": "---\n" + text + "---\n",
	} {
		if b := mustLoad(t, saved).Agents["b"]; b.Refusal != "Désolé." || !b.Strict || b.Checks.Citations != Off {
			t.Errorf("%s: got %+v", name, b)
		}
	}
}

func TestSettingsFollowThePlatformUnlessTheAgentSaysOtherwise(t *testing.T) {
	cfg := mustLoad(t, `
checks: {citations: {enabled: true, mode: enforce}}
agents:
  plain:
  quiet: {checks: {citations: annotate}}
  open: {audience: public}`)
	for name, want := range map[string]string{
		"plain": "enforce sentence full", "quiet": "annotate live full", "open": "enforce whole reader",
	} {
		s, _ := cfg.Settings(name)
		if got := fmt.Sprint(s.Citations, " ", s.Release, " ", s.Result); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if s, _ := mustLoad(t, "agents: {a: {}}").Settings("a"); s.Guarded() {
		t.Error("a check is on by default")
	}
}

func TestTheDefaultUpstreamComesFromFlagThenFileThenEnvironment(t *testing.T) {
	const file = "upstreams: {default: {base_url: 'http://file/v1'}}"
	base := func(text, flag string) string {
		cfg, err := loadText(t, text, Flags{Upstream: flag})
		if err != nil {
			t.Fatal(err)
		}
		return cfg.Upstreams[DefaultUpstream].BaseURL
	}
	got := []string{base("", "")}
	t.Setenv("TEST_API_KEY", "sk")
	got = append(got, base("", ""))
	t.Setenv("TEST_BASE_URL", "http://env/v1")
	got = append(got, base("", ""), base(file, ""), base(file, "http://flag/v1"), base(file, "extractive"))
	if want := []string{"", "https://api.openai.com/v1", "http://env/v1", "http://file/v1", "http://flag/v1", ""}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheNetworkNeedsKeysOrConsent(t *testing.T) {
	mustLoad(t, "listen: 0.0.0.0:80\nallow_network_without_keys: true")
	mustLoad(t, "listen: 0.0.0.0:80\nkeys: [{name: a, key: b}]")
	mustLoad(t, "listen: '[::1]:80'")
	if _, err := loadText(t, "", Flags{Listen: "0.0.0.0:80"}); err == nil {
		t.Error("the flag opened the network without keys")
	}
}

func TestEveryKeyIsInTheManual(t *testing.T) {
	var manual []byte
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(kind.Elem())
		case reflect.Struct:
			for key, index := range fieldsOf(kind) {
				if !strings.Contains(string(manual), key+"`") && !strings.Contains(string(manual), "`"+key+".") {
					t.Errorf("%s.%s is not documented", kind.Name(), key)
				}
				visit(kind.Field(index).Type)
			}
		}
	}
	visit(reflect.TypeFor[Config]())
}

func TestCeilingsNameTheAgentTheSourceAndTheModel(t *testing.T) {
	const agent = "agents:\n  hr: {model: big, sources: [{path: docs, classification: sensitive}], "
	const judge = "\njudges: {gpu: {kind: systemone, base_url: 'http://g', model: jev}, embedded: {escalate_to: gpu}}"
	wantError(t, agent+"}\nupstreams: {default: {base_url: 'http://u'}}", 2, `agent "hr" is sensitive`, "docs", `upstream "default" (model "big")`)
	wantError(t, agent+"audience: public}", 2, "audience is public")
	wantError(t, agent+"checks: {citations: annotate}}"+judge, 2, `judge "gpu" (model "jev")`)
	wantError(t, agent+"classification: restricted}\nupstreams: {default: {base_url: 'http://u', ceiling: sensitive}}", 2, "its own classification")
	mustLoad(t, agent+"}\nupstreams: {default: {base_url: 'http://u', ceiling: sensitive}}"+judge)
}
