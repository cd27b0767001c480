// Package config reads and validates the YAML configuration, and resolves an
// agent's settings from the platform's.
package config

import (
	"strings"
	"time"
)

// Names of upstreams that exist without being configured.
const (
	DefaultUpstream    = "default"
	ExtractiveUpstream = "extractive"
)

// Config is a validated configuration. It must not change once it is in use.
type Config struct {
	Listen string `yaml:"listen"`
	// AllowNetworkWithoutKeys lets a server with no keys listen beyond loopback.
	AllowNetworkWithoutKeys bool      `yaml:"allow_network_without_keys"`
	DataDir                 string    `yaml:"data_dir"`
	Keys                    []Key     `yaml:"keys"`
	AdminKey                Secret    `yaml:"admin_key"`
	AdminListen             string    `yaml:"admin_listen"`
	TLS                     *TLS      `yaml:"tls"`
	Telemetry               Telemetry `yaml:"telemetry"`
	// Redis and Index are URLs, which may hold passwords.
	Redis          Secret   `yaml:"redis"`
	Index          Secret   `yaml:"index"`
	TrustedProxies []string `yaml:"trusted_proxies"`
	// Prices is by model name.
	Prices     map[string]Price    `yaml:"prices"`
	Upstreams  map[string]Upstream `yaml:"upstreams"`
	Judges     map[string]Judge    `yaml:"judges"`
	Models     Models              `yaml:"models"`
	Embeddings *Embeddings         `yaml:"embeddings"`
	// IndexInterval is how often a running server looks for changed files.
	IndexInterval time.Duration `yaml:"index_interval"`
	// Results keeps every agent's results for GET /v1/results/ID.
	Results   bool             `yaml:"results"`
	Retention Retention        `yaml:"retention"`
	Limits    Limits           `yaml:"limits"`
	Checks    Checks           `yaml:"checks"`
	Agents    map[string]Agent `yaml:"agents"`
	// Debug puts outside judges' replies in every full result.
	Debug        bool   `yaml:"debug"`
	DefaultAgent string `yaml:"default_agent"`
}

// Secret is a credential. It cannot be empty, and it does not print.
type Secret string

func (Secret) String() string { return "[secret]" }

// Key is a credential that an app presents to Plumbline.
type Key struct {
	Name string `yaml:"name"`
	Key  Secret `yaml:"key"`
	// Agents lists the agents that the key may use; nil means all.
	Agents      []string  `yaml:"agents"`
	Passthrough bool      `yaml:"passthrough"`
	Limits      Allowance `yaml:"limits"`
}

// Upstream is an OpenAI-compatible server. One with no BaseURL is the built-in
// extractive upstream.
type Upstream struct {
	BaseURL string `yaml:"base_url"`
	APIKey  Secret `yaml:"api_key"`
	// APIKeyHeader, if set, carries the key in place of Authorization. APIVersion is Azure's.
	APIKeyHeader string `yaml:"api_key_header"`
	APIVersion   string `yaml:"api_version"`
	// MergeSystem is for chat templates that take only one system message.
	MergeSystem    bool  `yaml:"merge_system"`
	StripDocuments *bool `yaml:"strip_documents"`
	// Ceiling is the most sensitive level that may be sent to it.
	Ceiling Level `yaml:"ceiling"`
	// StreamUsage asks for token counts on checked streams.
	StreamUsage      bool          `yaml:"stream_usage"`
	FirstByteTimeout time.Duration `yaml:"first_byte_timeout"`
	IdleTimeout      time.Duration `yaml:"idle_timeout"`
}

func (u *Upstream) setDefaults() {
	*u = Upstream{Ceiling: open, StreamUsage: true, FirstByteTimeout: 10 * time.Minute, IdleTimeout: 5 * time.Minute}
}

// RejectsDocuments reports whether a request's "documents" must not reach the upstream.
func (u Upstream) RejectsDocuments() bool {
	return orDefault(u.StripDocuments, u.APIVersion != "" || strings.Contains(u.BaseURL, "api.openai.com") || strings.Contains(u.BaseURL, ".azure.com"))
}

// Models places the embedded models.
type Models struct {
	Dir     string `yaml:"dir"`
	Workers int    `yaml:"workers"`
	// Precision is "" to leave the choice to each model.
	Precision Precision `yaml:"precision"`
}

// Retention says how long each kind of record is kept.
type Retention struct {
	Results time.Duration `yaml:"results"`
	// Counts covers the analytics; Ledger, the ledger and the audit log.
	Counts time.Duration `yaml:"counts"`
	Ledger time.Duration `yaml:"ledger"`
}

// Limits bounds what one client can ask of the server.
type Limits struct {
	MaxBodyBytes int           `yaml:"max_body_bytes"`
	WriteTimeout time.Duration `yaml:"write_timeout"`
	Heartbeat    time.Duration `yaml:"heartbeat"`
}

func (c *Config) setDefaults() {
	*c = Config{
		Listen:        "127.0.0.1:8787",
		DataDir:       ".plumbline",
		Limits:        Limits{MaxBodyBytes: 32 << 20, WriteTimeout: time.Minute, Heartbeat: 15 * time.Second},
		Checks:        defaultChecks(),
		IndexInterval: 2 * time.Second,
		Retention:     Retention{Results: time.Hour, Counts: 90 * 24 * time.Hour, Ledger: 400 * 24 * time.Hour},
	}
}

// HasPublicAgent reports whether any agent faces the public.
func (c *Config) HasPublicAgent() bool {
	for _, agent := range c.Agents {
		if agent.Audience == Public {
			return true
		}
	}
	return false
}
