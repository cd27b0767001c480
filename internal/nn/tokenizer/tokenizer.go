// Package tokenizer turns text into the token ids of BERT and DeBERTa encoders,
// as described by a Hugging Face tokenizer.json.
//
// Text is data: a literal "[SEP]" or "[CLS]" is spelt out like any other word.
// Only Single and Pair add separators.
package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	normalizers  []normalizer
	words        splitter
	model        model
	single, pair template
}

// A model splits words into the pieces of its vocabulary.
type model interface {
	encode(words iter.Seq[string]) []int32
}

// Sequence is an encoder's input: token ids, and the segment of each.
type Sequence struct{ IDs, Types []int32 }

// Load reads a tokenizer.json. Its truncation and padding are ignored; any other
// part that this package does not implement is an error.
func Load(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	t, err := parse(string(data))
	if err != nil {
		return nil, fmt.Errorf("tokenizer %s: %w", path, err)
	}
	return t, nil
}

// Encode returns the ids of text, without special tokens, truncation or padding.
// A run of invalid UTF-8 reads as U+FFFD. Time and memory are linear in the text.
func (t *Tokenizer) Encode(text string) []int32 {
	text = strings.ToValidUTF8(text, "\uFFFD")
	for _, normalize := range t.normalizers {
		text = normalize(text)
	}
	return t.model.encode(t.words(text))
}

// Single returns a copy of ids within the model's special tokens.
func (t *Tokenizer) Single(ids []int32) Sequence { return t.single.fill(ids, nil) }

// Pair returns a copy of a and b, joined by the model's special tokens.
func (t *Tokenizer) Pair(a, b []int32) Sequence { return t.pair.fill(a, b) }

// Overhead is the number of tokens that Pair adds, or else that Single adds.
func (t *Tokenizer) Overhead(pair bool) int {
	if pair {
		return t.pair.overhead()
	}
	return t.single.overhead()
}

func parse(text string) (*Tokenizer, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if err := checkJSON(text); err != nil {
		return nil, err
	}
	file := gjson.Parse(text).Map()
	special, err := specialTokens(file["added_tokens"])
	if err != nil {
		return nil, err
	}
	var t Tokenizer
	if t.model, err = parseModel(file["model"].Map(), special); err != nil {
		return nil, err
	}
	if t.normalizers, err = parseNormalizers(detach(file["normalizer"])); err != nil {
		return nil, err
	}
	if t.words, err = parseSplitter(detach(file["pre_tokenizer"])); err != nil {
		return nil, err
	}
	if t.single, t.pair, err = parseTemplates(file["post_processor"]); err != nil {
		return nil, err
	}
	return &t, nil
}

func parseModel(spec map[string]gjson.Result, special map[string]bool) (model, error) {
	kind := spec["type"].Str
	switch {
	// Older files name no type.
	case kind == "WordPiece", kind == "" && spec["max_input_chars_per_word"].Exists():
		return parseWordPiece(spec, special)
	case kind == "Unigram", kind == "" && spec["unk_id"].Exists():
		return parseUnigram(spec, special)
	}
	return nil, unsupported("model", kind, "WordPiece, Unigram")
}

// specialTokens returns the tokens that no text may produce.
func specialTokens(added gjson.Result) (map[string]bool, error) {
	special := map[string]bool{}
	for _, token := range added.Array() {
		content := token.Get("content").Str
		if !token.Get("special").Bool() {
			return nil, fmt.Errorf("unsupported added token %q: only special tokens may be added", content)
		}
		special[content] = true
	}
	return special, nil
}

func unsupported(part, kind, supported string) error {
	if kind == "" {
		return errors.New(part + " is missing or has no type")
	}
	return fmt.Errorf("unsupported %s %q (supported: %s)", part, kind, supported)
}
