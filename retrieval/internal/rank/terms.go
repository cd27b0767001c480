package rank

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxTerm is the most bytes of a word that are compared.
const maxTerm = 48

var stopWords = set(`a about an and any are as at be been but by can could did do does for from had has
	have how i if in into is it its me my of on or our s should so such t than that the their them then there
	these they this those to under us was we were what when where which who why will with would you your`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// Words cuts text into words in lower case and without accents. Each Chinese
// or Japanese character is a word; "16.1" is one, and "5,000" is "5000".
func Words(text string) []string {
	var words []string
	var word []rune
	end := func() {
		if len(word) > 0 {
			words = append(words, string(word))
		}
		word = word[:0]
	}
	runes := []rune(norm.NFKD.String(text))
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		switch {
		case r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end()
			words = append(words, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' && inNumber:
			word = append(word, unicode.ToLower(r))
		case unicode.IsMark(r) || r == ',' && inNumber:
		default:
			end()
		}
	}
	end()
	return words
}

// Terms returns the English stems of the words that carry meaning, in order.
func Terms(text string) []string {
	var terms []string
	stemmer := snowballstem.NewEnv("")
	for _, word := range Words(text) {
		if !stopWords[word] {
			stemmer.SetCurrent(strings.ToValidUTF8(word[:min(len(word), maxTerm)], ""))
			english.Stem(stemmer)
			terms = append(terms, stemmer.Current())
		}
	}
	return terms
}

// SectionTerm is the term under which the passages of a section are found. No word can equal it.
func SectionTerm(id string) string { return "§" + id }
