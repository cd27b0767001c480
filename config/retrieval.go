package config

import (
	"regexp"
	"time"
)

// minEmbeddingInput keeps a window long enough to mean something.
const minEmbeddingInput = 100

// Embeddings is an OpenAI-compatible service that embeds passages and queries for search.
type Embeddings struct {
	BaseURL string `yaml:"base_url"`
	APIKey  Secret `yaml:"api_key"`
	Model   string `yaml:"model"`
	Ceiling Level  `yaml:"ceiling"`
	// MaxInput is the most bytes in one input. A longer text is embedded in windows.
	MaxInput int `yaml:"max_input"`
	// Timeout bounds one request, with its retries.
	Timeout time.Duration `yaml:"timeout"`
}

func (e *Embeddings) setDefaults() {
	*e = Embeddings{Ceiling: open, MaxInput: 1500, Timeout: time.Minute}
}

// Retriever is a team's own search engine.
type Retriever struct {
	URL     string        `yaml:"url"`
	APIKey  Secret        `yaml:"api_key"`
	Ceiling Level         `yaml:"ceiling"`
	Timeout time.Duration `yaml:"timeout"`
}

func (r *Retriever) setDefaults() { *r = Retriever{Ceiling: open, Timeout: 10 * time.Second} }

// Retrieves reports whether the agent searches for its sources.
func (a Agent) Retrieves() bool { return len(a.Sources) > 0 || a.Retriever != nil }

func (c *Config) validateRetrieval(found *problems) {
	if e := c.Embeddings; e != nil {
		validateURL(found, "embeddings.base_url", e.BaseURL)
		if e.Model == "" {
			found.add("embeddings", "needs a model, such as text-embedding-3-small")
		}
		if e.MaxInput < minEmbeddingInput {
			found.add("embeddings.max_input", "must be at least %d", minEmbeddingInput)
		}
	}
	for _, name := range names(c.Agents) {
		if r := c.Agents[name].Retriever; r != nil {
			validateURL(found, "agents."+name+".retriever.url", r.URL)
		}
	}
}

func (c *Config) retrievalCeilings(agent Settings, level Level, fault func(format string, args ...any)) {
	if e := c.Embeddings; e != nil && len(agent.Sources) > 0 && level.exceeds(e.Ceiling) {
		fault("the ceiling of embeddings (model %q) is %s; raise it, or remove the key to embed in this process", e.Model, e.Ceiling)
	}
	if r := agent.Retriever; r != nil && level.exceeds(r.Ceiling) {
		fault("the ceiling of its retriever is %s; raise it, or choose another", r.Ceiling)
	}
}

// postgresURL allows one @, before the host: with any other, part of a password would be read as something else.
var postgresURL = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@]*$`)

func (c *Config) validateIndex(found *problems) {
	if c.Index != "" && !postgresURL.MatchString(string(c.Index)) {
		found.add("index", "must be a URL such as postgres://user:password@host:5432/database, with any @, /, ? or # in the password percent-encoded")
	}
}
