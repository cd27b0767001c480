package config

import "time"

// Probability is a threshold between 0 and 1.
type Probability float64

// Checks holds the platform's defaults, and every threshold.
type Checks struct {
	// RelevanceFloor is what one passage must reach for a strict agent to answer.
	RelevanceFloor Probability    `yaml:"relevance_floor"`
	Citations      CitationsCheck `yaml:"citations"`
}

// CitationsCheck configures the check of claims against the sources they cite.
type CitationsCheck struct {
	Enabled    bool          `yaml:"enabled"`
	Mode       Mode          `yaml:"mode"`
	AutoAccept Probability   `yaml:"auto_accept"`
	Timeout    time.Duration `yaml:"timeout"`
	MaxPairs   int           `yaml:"max_pairs"`
}

// AgentChecks turns checks on or off for one agent. What is unset follows the platform.
type AgentChecks struct {
	Citations Mode `yaml:"citations"`
}

func defaultChecks() Checks {
	return Checks{
		RelevanceFloor: 0.05,
		Citations:      CitationsCheck{Mode: Annotate, AutoAccept: 0.8, Timeout: 20 * time.Second, MaxPairs: 30},
	}
}
