package nn

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Package embedded tests the real models against transformers. Here, a tiny one meets bad input.
const tinyConfig = `{"model_type":"bert","architectures":["BertModel"],"vocab_size":4,"max_position_embeddings":8,
"hidden_size":16,"intermediate_size":16,"num_hidden_layers":1,"num_attention_heads":1}`

// tinyModel writes a model in which every weight has the same value.
func tinyModel(t *testing.T, config string, value float32) (dir string) {
	header, count := map[string]any{}, 0
	add := func(name string, size int, shape ...int) {
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{4 * count, 4 * (count + size)}}
		count += size
	}
	for name, rows := range map[string]int{"word": 4, "position": 8, "token_type": 2} {
		add("embeddings."+name+"_embeddings.weight", rows*16, rows, 16)
	}
	const layer = "encoder.layer.0."
	for _, name := range []string{"embeddings.", layer + "attention.output.", layer + "output."} {
		add(name+"LayerNorm.weight", 16, 16)
		add(name+"LayerNorm.bias", 16, 16)
	}
	for name := range strings.FieldsSeq(`attention.self.query attention.self.key attention.self.value
		attention.output.dense intermediate.dense output.dense`) {
		add(layer+name+".weight", 16*16, 16, 16)
		add(layer+name+".bias", 16, 16)
	}
	text, err := json.Marshal(header)
	data := append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
	for range count {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	dir = t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "model.safetensors"), data, 0o600),
		os.WriteFile(filepath.Join(dir, "config.json"), []byte(config), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func loadTiny(t *testing.T, value float32) *Model {
	m, err := Load(tinyModel(t, "\ufeff"+tinyConfig, value), Float32)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestLoadNamesWhatItCannotRun(t *testing.T) {
	for change, want := range map[string]string{
		`"model_type":"t5"`:                                 `unsupported model: model_type is "t5"`,
		`"model_type":"deberta-v2"`:                         "needs relative_attention",
		`"hidden_act":"relu"`:                               "needs gelu",
		`"position_embedding_type":"relative_key"`:          "needs absolute",
		`"num_attention_heads":0`:                           "needs positive sizes",
		`"num_attention_heads":2`:                           "multiples of 16",
		`"max_position_embeddings":1000000`:                 "at most 8192",
		`"num_hidden_layers":2000000000`:                    `"encoder.layer.1.attention.self.query.weight" is missing`,
		`"vocab_size":5`:                                    "has shape [4 16], not [5 16]",
		`"architectures":["BertForSequenceClassification"]`: `"bert.pooler.dense.weight" is missing`,
		`"hidden_size":"wide"`:                              "config.json",
	} {
		_, err := Load(tinyModel(t, strings.TrimSuffix(tinyConfig, "}")+","+change+"}", 1), Float32)
		wantError(t, err, want)
	}
}

func TestBadTokensAreErrors(t *testing.T) {
	m := loadTiny(t, 1)
	for want, tokens := range map[string][2][]int32{
		"0 tokens":      {nil, nil},
		"9 tokens":      {make([]int32, 9), make([]int32, 9)},
		"0 token types": {{1}, nil},
		"token 4":       {{4}, {0}},
		"token -1":      {{-1}, {0}},
		"token type 2":  {{1}, {2}},
	} {
		_, err := m.Mean(t.Context(), tokens[0], tokens[1])
		wantError(t, err, want)
	}
	_, err := m.Classify(t.Context(), []int32{1}, []int32{0})
	wantError(t, err, "not a sequence classifier")
}

func TestDamagedWeightsGiveNoScoreAndSpoilNoOtherPass(t *testing.T) {
	_, err := loadTiny(t, float32(math.NaN())).Mean(t.Context(), make([]int32, 8), make([]int32, 8))
	wantError(t, err, "not a finite number")
	// A constant row normalises to its bias.
	if got, err := loadTiny(t, 0.5).Mean(t.Context(), []int32{1, 2}, []int32{0, 1}); err != nil || got[0] != 0.5 {
		t.Errorf("Mean = %v, %v", got, err)
	}
}

// endsLate is a context that is cancelled just after it is first consulted.
type endsLate struct {
	context.Context
	consulted bool
}

func (c *endsLate) Err() error {
	if c.consulted {
		return context.Canceled
	}
	c.consulted = true
	return nil
}

func TestARunningPassStopsWhenCancelled(t *testing.T) {
	_, err := loadTiny(t, 1).Mean(&endsLate{Context: t.Context()}, []int32{1}, []int32{0})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}
