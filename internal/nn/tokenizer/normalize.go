package tokenizer

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// A normalizer maps valid UTF-8 to valid UTF-8.
type normalizer func(string) string

func parseNormalizers(spec gjson.Result) ([]normalizer, error) {
	if spec.Type == gjson.Null {
		return nil, nil
	}
	if spec.Get("type").Str != "Sequence" {
		n, err := parseNormalizer(spec)
		return []normalizer{n}, err
	}
	var all []normalizer
	for _, step := range stripAfterMapping(spec.Get("normalizers").Array()) {
		some, err := parseNormalizers(step)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

// stripAfterMapping does to DeBERTa's steps what transformers does on loading
// them. In the file's order, a final character that maps to a space, such as
// U+200B, would leave a stray token. Metaspace absorbs a space at the start.
func stripAfterMapping(steps []gjson.Result) []gjson.Result {
	if len(steps) >= 2 && steps[0].Get("type").Str == "Strip" && steps[1].Get("type").Str == "Precompiled" {
		steps[0], steps[1] = steps[1], gjson.Parse(`{"type": "Strip", "strip_right": true}`)
	}
	return steps
}

func parseNormalizer(spec gjson.Result) (normalizer, error) {
	switch kind := spec.Get("type").Str; kind {
	case "BertNormalizer":
		return parseBertNormalizer(spec), nil
	case "Precompiled":
		return parseCharsMap(spec.Get("precompiled_charsmap").Str)
	case "Replace":
		return parseReplace(spec)
	case "Strip":
		return strip(spec.Get("strip_left").Bool(), spec.Get("strip_right").Bool()), nil
	default:
		return nil, unsupported("normalizer", kind, "BertNormalizer, Precompiled, Replace, Strip")
	}
}

func strip(left, right bool) normalizer {
	return func(s string) string {
		if left {
			s = strings.TrimLeftFunc(s, unicode.IsSpace)
		}
		if right {
			s = strings.TrimRightFunc(s, unicode.IsSpace)
		}
		return s
	}
}

// asciiClass finds the escapes that cover all of Unicode in Hugging Face's
// patterns, but only ASCII in Go's.
var asciiClass = regexp.MustCompile(`\\[sSwWdDbB]`)

func parseReplace(spec gjson.Result) (normalizer, error) {
	content := strings.ToValidUTF8(spec.Get("content").Str, "\uFFFD")
	if old := spec.Get("pattern.String").Str; old != "" && utf8.ValidString(old) {
		return func(s string) string { return strings.ReplaceAll(s, old, content) }, nil
	}
	pattern := spec.Get("pattern.Regex").Str
	if pattern == "" {
		return nil, errors.New("the Replace normalizer has no pattern")
	}
	re, err := regexp.Compile(pattern)
	if err != nil || asciiClass.MatchString(pattern) {
		return nil, fmt.Errorf("unsupported pattern %q in the Replace normalizer", pattern)
	}
	return func(s string) string { return re.ReplaceAllLiteralString(s, content) }, nil
}

type bertNormalizer struct{ clean, spaceIdeographs, stripAccents, lowercase bool }

func parseBertNormalizer(spec gjson.Result) normalizer {
	n := bertNormalizer{
		clean:           spec.Get("clean_text").Bool(),
		spaceIdeographs: spec.Get("handle_chinese_chars").Bool(),
		lowercase:       spec.Get("lowercase").Bool(),
	}
	n.stripAccents = n.lowercase
	if v := spec.Get("strip_accents"); v.IsBool() {
		n.stripAccents = v.Bool()
	}
	return n.normalize
}

func (n bertNormalizer) normalize(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		switch {
		case n.clean && isControl(r):
		case n.clean && unicode.IsSpace(r):
			b.WriteByte(' ')
		case n.spaceIdeographs && unicode.Is(ideographs, r):
			b.WriteByte(' ')
			b.WriteRune(r)
			b.WriteByte(' ')
		default:
			b.WriteRune(r)
		}
	}
	s = b.String()
	if n.stripAccents {
		s = strings.Map(dropMark, norm.NFD.String(s))
	}
	if n.lowercase {
		// İ is the one letter whose lower case is two characters.
		s = strings.ToLower(strings.ReplaceAll(s, "İ", "i\u0307"))
	}
	return s
}

func dropMark(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// ideographs are the characters that BERT treats as words of their own.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
