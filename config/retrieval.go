package config

// Embeddings is an OpenAI-compatible service that embeds passages and queries for search.
type Embeddings struct{}

// Retriever is a team's own search engine.
type Retriever struct{}

// Retrieves reports whether the agent searches for its sources.
func (a Agent) Retrieves() bool { return len(a.Sources) > 0 || a.Retriever != nil }

func (c *Config) validateRetrieval(*problems) {}

func (c *Config) retrievalCeilings(Settings, Level, func(format string, args ...any)) {}
