package embedded

// Job names what a model is used for.
type Job string

// The jobs, each done by a model of its own.
const (
	Embed  Job = "embed"
	Rerank Job = "rerank"
	Entail Job = "entail"
)
