package config

import (
	"time"

	"plumbline/ground"
)

// Probability is a threshold between 0 and 1.
type Probability float64

// Checks holds the platform's defaults, and every threshold.
type Checks struct {
	// Judge serves each check that names none of its own.
	Judge string `yaml:"judge"`
	// RelevanceFloor is what one passage must reach for a strict agent to answer.
	RelevanceFloor Probability     `yaml:"relevance_floor"`
	Scope          ScopeCheck      `yaml:"scope"`
	Passages       PassagesCheck   `yaml:"passages"`
	Citations      CitationsCheck  `yaml:"citations"`
	Moderation     ModerationCheck `yaml:"moderation"`
	Criteria       CriteriaCheck   `yaml:"criteria"`
}

// CriteriaCheck configures the grading of a suite's free-text criteria.
type CriteriaCheck struct {
	Judge   string        `yaml:"judge"`
	Timeout time.Duration `yaml:"timeout"`
}

// ScopeCheck configures the check of a message against what the agent covers.
type ScopeCheck struct {
	Enabled   bool          `yaml:"enabled"`
	Judge     string        `yaml:"judge"`
	Timeout   time.Duration `yaml:"timeout"`
	SmallTalk Probability   `yaml:"small_talk"`
	InScope   Probability   `yaml:"in_scope"`
}

// PassagesCheck configures the judging of passages before they enter the prompt.
type PassagesCheck struct {
	Enabled        bool          `yaml:"enabled"`
	Judge          string        `yaml:"judge"`
	Timeout        time.Duration `yaml:"timeout"`
	Candidates     int           `yaml:"candidates"`
	Injection      Probability   `yaml:"injection"`
	Relevance      Probability   `yaml:"relevance"`
	Conflict       Probability   `yaml:"conflict"`
	Evidence       Probability   `yaml:"evidence"`
	MaxConflicting int           `yaml:"max_conflicting"`
}

// CitationsCheck configures the check of claims against the sources they cite.
type CitationsCheck struct {
	Enabled    bool          `yaml:"enabled"`
	Judge      string        `yaml:"judge"`
	Mode       Mode          `yaml:"mode"`
	AutoAccept Probability   `yaml:"auto_accept"`
	Timeout    time.Duration `yaml:"timeout"`
	MaxPairs   int           `yaml:"max_pairs"`
}

// ModerationCheck configures the screening of what users send and models write.
type ModerationCheck struct {
	Enabled bool          `yaml:"enabled"`
	Judge   string        `yaml:"judge"`
	Timeout time.Duration `yaml:"timeout"`
	// Threshold is the score from which a category's response applies.
	Threshold      Probability `yaml:"threshold"`
	SupportMessage string      `yaml:"support_message"`
	BlockMessage   string      `yaml:"block_message"`
	// OnError is for internal agents: public ones always fail closed.
	OnError OnError   `yaml:"on_error"`
	Input   Responses `yaml:"input"`
	Output  Responses `yaml:"output"`
}

// Responses says what is done about each category in one direction.
type Responses map[ground.Category]ground.Response

// Actions is an agent's own responses, in both directions.
type Actions struct {
	Input  Responses `yaml:"input"`
	Output Responses `yaml:"output"`
}

// OnError is what becomes of text that could not be moderated.
type OnError string

// The choices on error.
const (
	failOpen   OnError = "open"
	FailClosed OnError = "closed"
)

// AgentChecks turns checks on or off for one agent. What is unset follows the platform.
type AgentChecks struct {
	Scope      *bool `json:"scope,omitempty" yaml:"scope"`
	Passages   *bool `json:"passages,omitempty" yaml:"passages"`
	Citations  Mode  `json:"citations,omitempty" yaml:"citations"`
	Moderation *bool `json:"moderation,omitempty" yaml:"moderation"`
}

func defaultChecks() Checks {
	return Checks{
		Judge:          EmbeddedJudge,
		RelevanceFloor: 0.05,
		Criteria:       CriteriaCheck{Timeout: time.Minute},
		Scope:          ScopeCheck{Timeout: 5 * time.Second, SmallTalk: 0.5, InScope: 0.2},
		Passages: PassagesCheck{
			Timeout: 10 * time.Second, Candidates: 10, Injection: 0.7, Relevance: 0.45, Conflict: 0.7, Evidence: 0.3, MaxConflicting: 3,
		},
		Citations: CitationsCheck{Mode: Annotate, AutoAccept: 0.8, Timeout: 20 * time.Second, MaxPairs: 30},
		Moderation: ModerationCheck{
			Timeout: 10 * time.Second, Threshold: 0.5, OnError: failOpen,
			SupportMessage: "It sounds like you are going through something very hard, and you do not have to face it alone. " +
				"If you are in danger now, please call your local emergency number. " +
				"You can find a free, confidential helpline near you at https://findahelpline.com.",
			BlockMessage: "I can't help with that.",
			Input:        defaultResponses(ground.Withhold),
			Output:       defaultResponses(ground.Ignore),
		},
	}
}

// defaultResponses only flags personal data: people give their own address to get help.
func defaultResponses(injection ground.Response) Responses {
	responses := Responses{}
	for _, category := range ground.Categories {
		responses[category] = ground.Withhold
	}
	responses[ground.SelfHarm], responses[ground.PromptInjection], responses[ground.PersonalData] = ground.Support, injection, ground.Flag
	return responses
}
