package nn

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"plumbline/internal/nn/kernel"
)

// ErrUnsupported reports a model whose architecture this package cannot run.
var ErrUnsupported = errors.New("unsupported model")

// maxPositions bounds the tables of relative positions, which no tensor's size does.
const maxPositions = 8192

// family is what tells one architecture from another.
type family struct {
	prefix      string // of the encoder's tensors, in a model that has a head
	projections [3]string
	pooler      string
	activate    func([]float32) // the pooler's activation
	relative    bool
	defaults    config
}

var families = map[string]family{
	"bert": {
		prefix: "bert.", projections: [3]string{"query", "key", "value"},
		pooler: "bert.pooler.dense", activate: tanh,
		defaults: config{Epsilon: 1e-12, Types: 2},
	},
	"deberta-v2": {
		prefix: "deberta.", projections: [3]string{"query_proj", "key_proj", "value_proj"},
		pooler: "pooler.dense", activate: kernel.GELU, relative: true,
		defaults: config{Epsilon: 1e-7},
	},
}

// config holds the keys of config.json that change what is computed.
type config struct {
	Type          string         `json:"model_type"`
	Architectures []string       `json:"architectures"`
	Labels        map[int]string `json:"id2label"`
	Problem       string         `json:"problem_type"`
	Vocabulary    int            `json:"vocab_size"`
	Types         int            `json:"type_vocab_size"`
	Positions     int            `json:"max_position_embeddings"`
	Hidden        int            `json:"hidden_size"`
	Intermediate  int            `json:"intermediate_size"`
	Layers        int            `json:"num_hidden_layers"`
	Heads         int            `json:"num_attention_heads"`
	Epsilon       float32        `json:"layer_norm_eps"`
	Activation    string         `json:"hidden_act"`
	PositionType  string         `json:"position_embedding_type"`
	Decoder       bool           `json:"is_decoder"`

	// The rest is DeBERTa's.
	AbsolutePositions bool   `json:"position_biased_input"`
	RelativeAttention bool   `json:"relative_attention"`
	SharedKeys        bool   `json:"share_att_key"`
	RelativeTerms     terms  `json:"pos_att_type"`
	RelativeNorm      string `json:"norm_rel_ebd"`
	MaxDistance       int    `json:"max_relative_positions"`
	Buckets           int    `json:"position_buckets"`
	Convolution       int    `json:"conv_kernel_size"`
	PoolerActivation  string `json:"pooler_hidden_act"`
}

// terms is a list, which older files write as "p2c|c2p".
type terms []string

func (t *terms) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*t = strings.Split(joined, "|")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func readConfig(path string) (config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return config{}, err
	}
	c, err := parseConfig(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseConfig(data []byte) (config, error) {
	var kind struct {
		Type string `json:"model_type"`
	}
	if err := json.Unmarshal(data, &kind); err != nil {
		return config{}, err
	}
	f, ok := families[kind.Type]
	if !ok {
		return config{}, fmt.Errorf("%w: model_type is %q, not bert or deberta-v2", ErrUnsupported, kind.Type)
	}
	// What a file leaves out has the value that transformers gives it.
	c := f.defaults
	c.Activation, c.PoolerActivation, c.PositionType, c.AbsolutePositions = "gelu", "gelu", "absolute", true
	if err := json.Unmarshal(data, &c); err != nil {
		return config{}, err
	}
	if c.MaxDistance < 1 {
		c.MaxDistance = c.Positions
	}
	if need := c.unmet(f); need != "" {
		return config{}, fmt.Errorf("%w: it needs %s", ErrUnsupported, need)
	}
	return c, nil
}

// unmet returns the first requirement that c does not meet, or "".
func (c config) unmet(f family) string {
	switch {
	case min(c.Vocabulary, c.Positions, c.Hidden, c.Intermediate, c.Layers, c.Heads) < 1 || c.Epsilon <= 0:
		return "positive sizes and a positive layer_norm_eps"
	case c.Positions > maxPositions:
		return fmt.Sprintf("max_position_embeddings of at most %d", maxPositions)
	case c.Hidden%c.Heads != 0 || c.headSize()%kernel.Width != 0 || c.Intermediate%kernel.Width != 0:
		return fmt.Sprintf("a head size and an intermediate_size that are multiples of %d", kernel.Width)
	case c.Activation != "gelu" || c.PoolerActivation != "gelu":
		return "gelu as hidden_act and pooler_hidden_act"
	case c.PositionType != "absolute" || c.Decoder:
		return "absolute as position_embedding_type, and no is_decoder"
	case !f.relative:
		return ""
	case !c.RelativeAttention || !c.SharedKeys || c.RelativeNorm != "layer_norm" || c.Convolution > 0:
		return "relative_attention, share_att_key, layer_norm as norm_rel_ebd, and no conv_kernel_size"
	case !slices.Contains(c.RelativeTerms, "c2p") || !slices.Contains(c.RelativeTerms, "p2c"):
		return "c2p and p2c in pos_att_type"
	case c.Buckets < 2 || c.Buckets/2 >= c.MaxDistance-1:
		return "position_buckets from 2 to less than twice the longest distance"
	}
	return ""
}

func (c config) headSize() int { return c.Hidden / c.Heads }

// labels returns the classes in the order of the logits, or nil if the model is
// not a sequence classifier.
func (c config) labels() []string {
	if !slices.ContainsFunc(c.Architectures, func(name string) bool {
		return strings.HasSuffix(name, "ForSequenceClassification")
	}) {
		return nil
	}
	if len(c.Labels) == 0 {
		return []string{"LABEL_0", "LABEL_1"}
	}
	labels := make([]string, len(c.Labels))
	for i := range labels {
		labels[i] = c.Labels[i]
	}
	return labels
}
