package embedded

import (
	"slices"

	"plumbline/internal/nn/hub"
)

// Job names what a model is used for.
type Job string

// The jobs, each done by a model of its own.
const (
	Embed  Job = "embed"
	Rerank Job = "rerank"
	Entail Job = "entail"
	// Injection and Moderation have no built-in model.
	Injection  Job = "injection"
	Moderation Job = "moderation"
)

var (
	builtInJobs = []Job{Embed, Rerank, Entail}
	allJobs     = slices.Concat(builtInJobs, []Job{Injection, Moderation})
)

var catalog = map[Job]hub.Model{
	Embed: {
		Repo:     "sentence-transformers/all-MiniLM-L6-v2",
		Revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		SHA256: map[string]string{
			"config.json":       "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
			"tokenizer.json":    "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
			"model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
		},
	},
	Rerank: {
		Repo:     "cross-encoder/ms-marco-MiniLM-L6-v2",
		Revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		SHA256: map[string]string{
			"config.json":       "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
			"tokenizer.json":    "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
			"model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
		},
	},
	Entail: {
		Repo:     "cross-encoder/nli-deberta-v3-xsmall",
		Revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
		SHA256: map[string]string{
			"config.json":       "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
			"tokenizer.json":    "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
			"model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
		},
	},
}
