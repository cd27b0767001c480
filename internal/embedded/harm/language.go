package harm

import (
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

var (
	englishCues = set(`the and are were be been this that these those with from for you your they their them it its she his
		not have has does did would should can could what when where who how why there about if to of is my im dont please`)
	// foreignCues are common in some language written in Latin letters, and are not English words.
	foreignCues = set(`ich dich mich du der das und ist sind nicht ein eine einen mit zu auf für wird werde wir sie wie
		je tu te vais veux suis le la les une est et de pour dans sur pas vous nous avec qui que ne mon moi
		el los las una es por para con del se su mi voy quiero estoy como cómo qué il di che ti sono voglio della gli un
		eu vou quero uma não você meu ik jij het een zijn niet wil jag och att inte jeg og ikke nie się jest chcę
		bir ve ben seni için saya aku yang untuk tidak`)
)

func set(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word] = true
	}
	return words
}

// unreadable reports whether text, or a sentence too long to be a name or a
// borrowed phrase, is clearly not English.
func unreadable(text string) bool {
	const phraseLetters = 25
	for sentence := range sentences(text) {
		if signs := signsOf(sentence); signs.letters > phraseLetters && signs.foreign() {
			return true
		}
	}
	signs := signsOf(text)
	if signs.foreign() {
		return true
	}
	if signs.english*20 > signs.plain || signs.plain < 4 {
		return false
	}
	const sampleBytes = 1000
	guess := whatlanggo.Detect(text[:min(len(text), sampleBytes)])
	return guess.Lang != whatlanggo.Eng && guess.IsReliable()
}

// signs are what a text shows of its language. Names, which are capitalised, show nothing.
type signs struct {
	letters, otherScript    int
	plain, english, strange int
}

func signsOf(text string) (s signs) {
	for i, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, r := range word {
			weight := 1
			if unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana) {
				weight = 3
			}
			if s.letters += weight; !unicode.Is(unicode.Latin, r) {
				s.otherScript += weight
			}
		}
		lower := strings.ToLower(word)
		switch {
		case englishCues[lower]:
			s.english++
		case i > 0 && lower != word:
		case foreignCues[lower]:
			s.strange++
			s.plain++
		default:
			s.plain++
		}
	}
	return s
}

func (s signs) foreign() bool {
	return s.otherScript > 1 && 2*s.otherScript > s.letters+8*s.english ||
		s.strange >= 2 && s.strange > 3*s.english && 5*s.strange >= s.plain
}
