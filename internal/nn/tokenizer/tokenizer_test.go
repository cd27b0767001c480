package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

const tinyWordPiece = `{
"added_tokens": [{"content": "[SEP]", "special": true}],
"normalizer": {"type": "BertNormalizer", "clean_text": true, "strip_accents": null, "lowercase": false},
"pre_tokenizer": {"type": "BertPreTokenizer"},
"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 5,
  "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "É": 3, "é": 4, "E": 5, "e": 6, "##e": 7, "i\u0307": 8}}}`

const tinyUnigram = `{
"added_tokens": [{"content": "[SEP]", "special": true}],
"normalizer": {"type": "Sequence", "normalizers": [{"type": "Strip", "strip_left": true, "strip_right": true},
  {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true},
"post_processor": {"type": "TemplateProcessing",
  "single": [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "[SEP]", "type_id": 0}}],
  "pair": [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "[SEP]", "type_id": 0}}, {"Sequence": {"id": "B", "type_id": 1}}],
  "special_tokens": {"[SEP]": {"ids": [1]}}},
"model": {"type": "Unigram", "unk_id": 0, "byte_fallback": false,
  "vocab": [["[UNK]", 0], ["[SEP]", 0], ["▁", -1], ["a", -2], ["b", -2], ["▁a", -2], ["ab", -9], ["a▁b", -1]]}}`

func edit(spec string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(spec) }

func mustParse(t testing.TB, spec string) *Tokenizer {
	t.Helper()
	tok, err := parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestEncode(t *testing.T) {
	lower := edit(tinyWordPiece, `"lowercase": false`, `"lowercase": true`)
	for name, tc := range map[string]struct {
		spec, text string
		want       []int32
	}{
		"cased":              {tinyWordPiece, "Ée é", []int32{3, 7, 4}},
		"cased, no accents":  {edit(tinyWordPiece, "null", "true"), "Ée é", []int32{5, 7, 6}},
		"uncased":            {lower, "Ée é", []int32{6, 7, 6}},
		"uncased, accents":   {edit(lower, "null", "false"), "Ée İ", []int32{4, 7, 8}},
		"unknown ending":     {tinyWordPiece, "e eex", []int32{6, 0}},
		"long word":          {tinyWordPiece, "eeeeee", []int32{0}},
		"invalid, WordPiece": {tinyWordPiece, "e\xffe", []int32{6, 7}},
		"BOM and CRLF":       {"\uFEFF" + edit(tinyWordPiece, "\n", "\r\n"), "e", []int32{6}},
		"model of no type":   {edit(tinyWordPiece, `"type": "WordPiece",`, ""), "e", []int32{6}},
		"likeliest split":    {tinyUnigram, " ab   b ", []int32{5, 4, 2, 4}},
		"invalid, Unigram":   {tinyUnigram, "a\xff\xc3xb", []int32{5, 0, 4}},
		"separator in text":  {tinyUnigram, "a[SEP]b", []int32{5, 0, 4}},
		"no prefix":          {edit(tinyUnigram, "always", "never"), "a", []int32{3}},
		"no split":           {edit(tinyUnigram, `"split": true`, `"split": false`), "a b", []int32{2, 7}},
		"literal pattern":    {edit(tinyUnigram, `"Regex": " {2,}"`, `"String": "."`), "a.a", []int32{5, 5}},
	} {
		if got := mustParse(t, tc.spec).Encode(tc.text); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}

func TestSpecialTokensAroundTexts(t *testing.T) {
	tok := mustParse(t, tinyWordPiece)
	got := []any{tok.Single([]int32{7}), tok.Pair([]int32{7}, []int32{8}), tok.Pair(nil, nil), tok.Overhead(false), tok.Overhead(true)}
	want := []any{
		Sequence{[]int32{1, 7, 2}, []int32{0, 0, 0}},
		Sequence{[]int32{1, 7, 2, 8, 2}, []int32{0, 0, 0, 1, 1}},
		Sequence{[]int32{1, 2, 2}, []int32{0, 0, 1}},
		2, 3,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	for want, spec := range map[string]string{
		"cut short":                          tinyUnigram[:200],
		"nested":                             strings.Repeat("[", 1e6),
		"model is missing":                   "{}",
		`model "BPE"`:                        edit(tinyUnigram, "Unigram", "BPE"),
		`normalizer "NFKC"`:                  edit(tinyUnigram, "Strip", "NFKC"),
		`pre_tokenizer "ByteLevel"`:          edit(tinyUnigram, "Metaspace", "ByteLevel"),
		`post_processor "RobertaProcessing"`: edit(tinyWordPiece, "BertProcessing", "RobertaProcessing"),
		`prepend_scheme "first"`:             edit(tinyUnigram, "always", "first"),
		`added token "[SEP]"`:                edit(tinyUnigram, `"special": true`, `"special": false`),
		"byte_fallback":                      edit(tinyUnigram, "false", "true"),
		"unsupported pattern":                edit(tinyUnigram, " {2,}", `\\s+`),
		"character map":                      edit(tinyUnigram, `"Strip"`, `"Precompiled", "precompiled_charsmap": "/////w=="`),
		"unk_id":                             edit(tinyUnigram, `"unk_id": 0`, `"unk_id": 8`),
		"unk_token":                          edit(tinyWordPiece, `"[UNK]": 0,`, ""),
		"vocab entry 6":                      edit(tinyUnigram, `["ab", -9]`, `["ab"]`),
		`vocab entry "e"`:                    edit(tinyWordPiece, `"e": 6`, `"e": -6`),
		"pair template uses":                 edit(tinyUnigram, `"B"`, `"A"`),
		"exactly one id":                     edit(tinyUnigram, `[1]`, `[]`),
	} {
		if err := os.WriteFile(path, []byte(spec), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("error %v lacks %q or the path", err, want)
		}
	}
}

// tinyCharsMap maps "c" to "b".
func tinyCharsMap() []byte {
	const hasLeaf, offsetShift = 1 << 8, 10
	units := make([]uint32, 128)
	units['c'] = 'c' | hasLeaf | 1<<offsetShift
	units['c'^1] = 1 << 31
	data := binary.LittleEndian.AppendUint32(nil, uint32(4*len(units)))
	for _, u := range units {
		data = binary.LittleEndian.AppendUint32(data, u)
	}
	return append(data, "b\x00"...)
}

func FuzzTokenizer(f *testing.F) {
	mapped := edit(tinyUnigram, `"Replace"`, `"Precompiled", "precompiled_charsmap": "MAP"`)
	for _, spec := range []string{tinyWordPiece, tinyUnigram, mapped} {
		testenv.Seed(f, spec, tinyCharsMap(), "Ée abc [SEP] 👩\u200d👧\x00\xff")
	}
	f.Fuzz(func(t *testing.T, spec string, charsMap []byte, text string) {
		tok, err := parse(strings.Replace(spec, "MAP", base64.StdEncoding.EncodeToString(charsMap), 1))
		if err != nil {
			return
		}
		ids := tok.Encode(text)
		seq := tok.Pair(ids, ids)
		if len(seq.IDs) != 2*len(ids)+tok.Overhead(true) || len(seq.Types) != len(seq.IDs) {
			t.Errorf("the pair of %v is %v", ids, seq)
		}
		if slices.ContainsFunc(seq.IDs, func(id int32) bool { return id < 0 }) {
			t.Errorf("negative id in %v", seq.IDs)
		}
	})
}
