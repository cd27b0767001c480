package config

import (
	"cmp"
	"os"
	"strings"
	"time"
)

// EmbeddedJudge names the judge that exists without being configured.
const EmbeddedJudge = "embedded"

// JudgeKind is the protocol that a judge speaks.
type JudgeKind string

// The kinds of judge. ModerationsKind, an OpenAI-style /v1/moderations, only moderates.
const (
	EmbeddedKind    JudgeKind = "embedded"
	SystemOneKind   JudgeKind = "systemone"
	ChatKind        JudgeKind = "chat"
	ModerationsKind JudgeKind = "moderations"
)

// Judge is a model that checks ask for judgments.
type Judge struct {
	Kind JudgeKind `yaml:"kind"`

	// These are for the outside kinds.
	BaseURL string `yaml:"base_url"`
	APIKey  Secret `yaml:"api_key"`
	Model   string `yaml:"model"`
	Ceiling Level  `yaml:"ceiling"`
	// MaxInput is the most characters of text in one request.
	MaxInput    int `yaml:"max_input"`
	Concurrency int `yaml:"concurrency"`
	// AttemptTimeout bounds one try; the check's own timeout bounds them all.
	AttemptTimeout time.Duration `yaml:"attempt_timeout"`
	// MaxTokens is the room that a chat judge's reply gets at first.
	MaxTokens int `yaml:"max_tokens"`

	// These are for the embedded kind.
	Models     JudgeModels `yaml:"models"`
	EscalateTo string      `yaml:"escalate_to"`
}

func (j *Judge) setDefaults() {
	*j = Judge{Ceiling: open, MaxInput: 8000, Concurrency: 8, AttemptTimeout: 10 * time.Second, MaxTokens: 256}
}

// JudgeModels replaces built-in models, each by a hub name or a folder.
type JudgeModels struct {
	Embed      string `yaml:"embed"`
	Rerank     string `yaml:"rerank"`
	Entail     string `yaml:"entail"`
	Injection  string `yaml:"injection"`
	Moderation string `yaml:"moderation"`
}

// resolveJudges adds the embedded judge, and gives every check a judge.
func (c *Config) resolveJudges(base string) {
	if c.Judges == nil {
		c.Judges = map[string]Judge{}
	}
	builtIn := c.Judges[EmbeddedJudge]
	builtIn.Kind = cmp.Or(builtIn.Kind, EmbeddedKind)
	c.Judges[EmbeddedJudge] = builtIn
	for name, judge := range c.Judges {
		m := &judge.Models
		for _, model := range []*string{&m.Embed, &m.Rerank, &m.Entail, &m.Injection, &m.Moderation} {
			if _, err := os.Stat(absolute(base, *model)); err == nil || strings.HasPrefix(*model, ".") {
				*model = absolute(base, *model)
			}
		}
		c.Judges[name] = judge
	}
	for _, name := range c.checkJudges() {
		*name = cmp.Or(*name, c.Checks.Judge)
	}
}

func (c *Config) checkJudges() map[string]*string {
	return map[string]*string{
		"scope": &c.Checks.Scope.Judge, "passages": &c.Checks.Passages.Judge,
		"citations": &c.Checks.Citations.Judge, "moderation": &c.Checks.Moderation.Judge,
	}
}

// Grader names the judge of free-text criteria: the one set for that, else the
// platform's if it is a chat judge, else the first chat judge; or "".
func (c *Config) Grader() string {
	for _, name := range append([]string{c.Checks.Criteria.Judge, c.Checks.Judge}, names(c.Judges)...) {
		if c.Judges[name].Kind == ChatKind {
			return name
		}
	}
	return ""
}

// minInput leaves room for a claim and some evidence.
const minInput = 200

func (c *Config) validateJudges(found *problems) {
	for _, name := range names(c.Judges) {
		c.validateJudge(found, name, c.Judges[name])
	}
	mustName(found, "checks.judge", "judge", c.Checks.Judge, c.Judges)
	if name := c.Checks.Criteria.Judge; name != "" && c.Judges[name].Kind != ChatKind {
		found.add("checks.criteria.judge", "must name a judge of kind chat")
	}
	judges := c.checkJudges()
	for _, check := range names(judges) {
		name, path := *judges[check], "checks."+check+".judge"
		if name != c.Checks.Judge {
			mustName(found, path, "judge", name, c.Judges)
		}
		if c.Judges[name].Kind == ModerationsKind && check != "moderation" {
			found.add(path, "judge %q only moderates; name it under checks.moderation.judge", name)
		}
	}
}

func (c *Config) validateJudge(found *problems, name string, judge Judge) {
	path := "judges." + name
	switch {
	case judge.Kind == "":
		found.add(path, "needs a kind: embedded, systemone, chat or moderations")
	case name == EmbeddedJudge && judge.Kind != EmbeddedKind:
		found.add(path+".kind", "the judge of this name is built in; give the outside one another name")
	case judge.Kind == EmbeddedKind && judge.BaseURL != "":
		found.add(path+".base_url", "an embedded judge runs in this process; remove the key, or set another kind")
	case judge.Kind == EmbeddedKind && judge.EscalateTo != "":
		mustName(found, path+".escalate_to", "judge", judge.EscalateTo, c.Judges)
		if kind := c.Judges[judge.EscalateTo].Kind; kind == EmbeddedKind || kind == ModerationsKind {
			found.add(path+".escalate_to", "must name a systemone or chat judge")
		}
	case judge.Kind == EmbeddedKind:
	case judge.EscalateTo != "" || judge.Models != JudgeModels{}:
		found.add(path, "only an embedded judge takes escalate_to and models; set them under judges.embedded")
	case judge.Kind == ChatKind && judge.Model == "":
		found.add(path, "a chat judge needs a model")
	case judge.MaxInput < minInput:
		found.add(path+".max_input", "counts characters, and must be at least %d", minInput)
	default:
		validateURL(found, path+".base_url", judge.BaseURL)
	}
}
