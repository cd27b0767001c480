package config

import (
	"io/fs"
	"time"

	"plumbline/ground"
)

// Agent is an agent as the file describes it. Config.Settings fills the gaps.
type Agent struct {
	Description      string      `yaml:"description"`
	Instructions     string      `yaml:"instructions"`
	Upstream         string      `yaml:"upstream"`
	Model            string      `yaml:"model"`
	Audience         Audience    `yaml:"audience"`
	Classification   Level       `yaml:"classification"`
	Anonymous        bool        `yaml:"anonymous"`
	Strict           bool        `yaml:"strict"`
	Refusal          string      `yaml:"refusal"`
	Release          Release     `yaml:"release"`
	Remove           Removal     `yaml:"remove"`
	OnUnchecked      OnUnchecked `yaml:"on_unchecked"`
	RequireCitations *bool       `yaml:"require_citations"`
	Repair           bool        `yaml:"repair"`
	Debug            bool        `yaml:"debug"`
	Evidence         []Evidence  `yaml:"evidence"`
	Result           Detail      `yaml:"result"`
	// DefaultProvenance is that of sources from the app that carry none.
	DefaultProvenance ground.Provenance `yaml:"default_provenance"`
	Sources           []Source          `yaml:"sources"`
	Retriever         *Retriever        `yaml:"retriever"`
	// SourceList and InlineMarks write into the answer, for chat UIs that show nothing else.
	SourceList  bool      `yaml:"source_list"`
	InlineMarks bool      `yaml:"inline_marks"`
	Results     *bool     `yaml:"results"`
	Capture     *Capture  `yaml:"capture"`
	Limits      Allowance `yaml:"limits"`
	// PerAddress and CORS are for public agents.
	PerAddress *Allowance `yaml:"per_address"`
	CORS       []string   `yaml:"cors"`
	TopK       int        `yaml:"top_k"`
	// MaxInputChars and MaxOutputTokens cap a public agent's requests.
	MaxInputChars   int         `yaml:"max_input_chars"`
	MaxOutputTokens int         `yaml:"max_output_tokens"`
	Checks          AgentChecks `yaml:"checks"`
	// Moderation may only tighten the platform's actions.
	Moderation Actions `yaml:"moderation"`
}

func (a *Agent) setDefaults() {
	*a = Agent{
		Upstream:          DefaultUpstream,
		Audience:          Internal,
		Refusal:           "I can't find that in my sources.",
		Remove:            removeCitation,
		OnUnchecked:       releaseUnchecked,
		DefaultProvenance: ground.Sealed,
		TopK:              6,
		MaxInputChars:     16000,
		MaxOutputTokens:   1024,
	}
}

// Source is a folder of documents, or one document.
type Source struct {
	Path           string            `yaml:"path"`
	Provenance     ground.Provenance `yaml:"provenance"`
	Classification Level             `yaml:"classification"`
	// These describe the documents whose front matter does not.
	ID         string `yaml:"id"`
	Version    string `yaml:"version"`
	Effective  Date   `yaml:"effective"`
	Superseded bool   `yaml:"superseded"`
	// URL is where readers find the folder, or the one document.
	URL string `yaml:"url"`
	// FS, if set, holds the documents in place of the disk.
	FS fs.FS `yaml:"-"`
}

// Date is a day, a month or a year: 2026-03-03, 2026-03 or 2026.
type Date string

func (s *Source) setDefaults() { *s = Source{Provenance: ground.Sealed} }

// Capture keeps a sample of an agent's requests, text included, to be made into cases.
type Capture struct {
	Rate      Probability   `yaml:"rate"`
	Retention time.Duration `yaml:"retention"`
}

func (c *Capture) setDefaults() { *c = Capture{Rate: 1, Retention: 7 * 24 * time.Hour} }
