package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
)

var (
	// englishCues are common in English and rare in other languages.
	englishCues = Set(`the and are were be been being this that these those with from for you your they their them it its
		she his not have has does did would shall should can could may might must which what when where who there
		about through within or if than because also each any other to of is was by at will after before only`)
	// sharedCues are the English ones that a close neighbour uses too; they count for half.
	sharedCues = Set("to of is was by at will for have has also")
	// foreignCues are common in some language written in Latin letters, and are not English words.
	foreignCues = Set(`der das und ist sind nicht ein eine einen einer mit von zu auf fur wird werden dem den des im sie wir bei
		nach kann muss oder auch kostet le la les une est sont et du de pour dans sur pas vous nous avec qui que au aux ce
		ne el los las una es por para con del se su sus en puede debe cuesta il di che sono della gli nel un uma nao com
		da dos sao os um het een van zijn niet voor wordt op och att ar inte det og er ikke av jest nie na sie jsou je
		bir ve ile icin yang dan adalah untuk tidak dari ja ei ovat az egy este sunt si cu`)
	borrowed = Set("et_al et_cetera et_seq de_facto de_jure de_minimis de_novo en_route en_suite en_masse la_carte du_jour")
	// particles join the parts of names: "Rio de Janeiro", "Ludwig van Beethoven".
	particles = Set("de del della di da du des dos la le el van von der den en et na zu")
)

// Foreign reports whether text is clearly not English. Names and figures are
// no sign either way, so a text made of little else is not foreign.
func Foreign(text string) bool {
	all := Split(text)
	var english, foreign, script, common float64
	for i, word := range all {
		first, _ := utf8.DecodeRuneInString(word.Text)
		switch {
		case isDigit(word.Text[0]):
		case isIdeograph(first):
			script += 0.5
		case !unicode.Is(unicode.Latin, first):
			script++
		case sharedCues[word.Text]:
			english += 0.5
		case englishCues[word.Text]:
			english++
		case word.Capital && i > 0, particles[word.Text] && inName(all, i):
		default:
			common++
			foreign += foreignness(text[word.Start:word.End], word, all[min(i+1, len(all)-1)])
		}
	}
	switch {
	case script >= 1 && script > common+3*english:
		return true
	case foreign >= 2 && foreign > 2*english && foreign >= common/8:
		return true
	case english >= 1 || common < 3 || foreign == 0 && common < 5:
		return false
	}
	const sampleBytes = 1000
	guess := whatlanggo.Detect(text[:min(len(text), sampleBytes)])
	return guess.Lang != whatlanggo.Eng && guess.IsReliable()
}

// foreignness is how strong a sign of another language one word is, from 0 to 1.
func foreignness(written string, word, next Word) float64 {
	const loanAccents = "éèêûïñç"
	switch {
	case borrowed[word.Text+"_"+next.Text]:
		return 0
	case foreignCues[word.Text], word.Text == "die" && next.Capital:
		return 1
	case word.Capital:
		return 0
	case !isASCII(strings.Map(without(loanAccents+"’"), written)):
		return 1
	case strings.ContainsAny(written, loanAccents):
		return 0.5
	}
	return 0
}

func without(dropped string) func(rune) rune {
	return func(r rune) rune {
		if strings.ContainsRune(dropped, r) {
			return -1
		}
		return r
	}
}

func inName(all []Word, i int) bool {
	named := func(j int) bool { return j >= 0 && j < len(all) && (all[j].Capital || particles[all[j].Text]) }
	return named(i-1) && named(i+1)
}
