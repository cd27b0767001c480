package tokenizer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// A template lays texts out among special tokens.
type template []slot

// A slot holds a special token's id, or else textA or textB.
type slot struct{ id, segment int32 }

const (
	textA = -1
	textB = -2
)

func (t template) fill(a, b []int32) Sequence {
	size := len(a) + len(b) + t.overhead()
	seq := Sequence{IDs: make([]int32, 0, size), Types: make([]int32, 0, size)}
	for _, s := range t {
		switch s.id {
		case textA:
			seq.IDs = append(seq.IDs, a...)
		case textB:
			seq.IDs = append(seq.IDs, b...)
		default:
			seq.IDs = append(seq.IDs, s.id)
		}
		for len(seq.Types) < len(seq.IDs) {
			seq.Types = append(seq.Types, s.segment)
		}
	}
	return seq
}

func (t template) overhead() int {
	n := 0
	for _, s := range t {
		if s.id >= 0 {
			n++
		}
	}
	return n
}

func parseTemplates(spec gjson.Result) (single, pair template, err error) {
	switch kind := spec.Get("type").Str; kind {
	case "BertProcessing":
		cls, hasCLS := asID(spec.Get("cls.1"))
		sep, hasSEP := asID(spec.Get("sep.1"))
		if !hasCLS || !hasSEP {
			return nil, nil, errors.New("BertProcessing lacks its cls or sep token")
		}
		pair = template{{cls, 0}, {textA, 0}, {sep, 0}, {textB, 1}, {sep, 1}}
		return pair[:3], pair, nil
	case "TemplateProcessing":
		if single, err = parseTemplate(spec, "single", "A"); err != nil {
			return nil, nil, err
		}
		pair, err = parseTemplate(spec, "pair", "A", "B")
		return single, pair, err
	default:
		return nil, nil, unsupported("post_processor", kind, "BertProcessing, TemplateProcessing")
	}
}

// parseTemplate reads the named template, which must use each of texts once.
func parseTemplate(spec gjson.Result, name string, texts ...string) (template, error) {
	var t template
	var used []string
	special := spec.Get("special_tokens").Map()
	for _, item := range spec.Get(name).Array() {
		segment, ok := asID(item.Get("*.type_id"))
		if !ok {
			return nil, fmt.Errorf("the %s template has an item without a valid type_id", name)
		}
		if text := item.Get("Sequence.id"); text.Exists() {
			used = append(used, text.Str)
			t = append(t, slot{map[string]int32{"A": textA, "B": textB}[text.Str], segment})
			continue
		}
		token := item.Get("SpecialToken.id").Str
		ids := special[token].Get("ids")
		id, ok := asID(ids.Get("0"))
		if !ok || ids.Get("1").Exists() {
			return nil, fmt.Errorf("the %s template's token %q does not have exactly one id", name, token)
		}
		t = append(t, slot{id, segment})
	}
	if slices.Sort(used); !slices.Equal(used, texts) {
		return nil, fmt.Errorf("the %s template uses the texts %v, not %v", name, used, texts)
	}
	return t, nil
}
