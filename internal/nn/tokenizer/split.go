package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A splitter cuts normalized text into words, none of them empty.
type splitter func(text string) iter.Seq[string]

func parseSplitter(spec gjson.Result) (splitter, error) {
	switch kind := spec.Get("type").Str; kind {
	case "BertPreTokenizer":
		return bertWords, nil
	case "Metaspace":
		return parseMetaspace(spec)
	case "Sequence":
		steps := spec.Get("pretokenizers").Array()
		if len(steps) != 1 {
			return nil, fmt.Errorf("unsupported pre_tokenizer: a Sequence must have one step, not %s", spec.Get("pretokenizers.#.type").Raw)
		}
		return parseSplitter(steps[0])
	default:
		return nil, unsupported("pre_tokenizer", kind, "BertPreTokenizer, Metaspace")
	}
}

// bertWords splits at spaces, and makes each punctuation mark a word.
func bertWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for field != "" {
				end := strings.IndexFunc(field, isPunctuation)
				switch end {
				case -1:
					end = len(field)
				case 0:
					_, end = utf8.DecodeRuneInString(field)
				}
				if !yield(field[:end]) {
					return
				}
				field = field[end:]
			}
		}
	}
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// metaspace writes each space as a mark that starts a word.
type metaspace struct {
	mark           string
	prepend, split bool
}

func parseMetaspace(spec gjson.Result) (splitter, error) {
	m := metaspace{
		mark:    spec.Get("replacement").Str,
		prepend: spec.Get("add_prefix_space").Type != gjson.False,
		split:   spec.Get("split").Type != gjson.False,
	}
	if !utf8.ValidString(m.mark) || utf8.RuneCountInString(m.mark) != 1 {
		return nil, errors.New("the Metaspace replacement is not one character")
	}
	switch scheme := spec.Get("prepend_scheme").Str; scheme {
	case "", "always":
	case "never":
		m.prepend = false
	default:
		return nil, unsupported("Metaspace prepend_scheme", scheme, "always, never")
	}
	return m.words, nil
}

func (m metaspace) words(text string) iter.Seq[string] {
	text = strings.ReplaceAll(text, " ", m.mark)
	if m.prepend && text != "" && !strings.HasPrefix(text, m.mark) {
		text = m.mark + text
	}
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := len(rest)
			if i := strings.Index(rest[1:], m.mark); i >= 0 && m.split {
				end = i + 1
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
