package enforce

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
)

const (
	// hole stands in for a reference while the words around it are matched.
	hole        = "\uFDD0"
	unnamed     = "one provision"
	sectionNoun = `(?:§§?|\b(?i:(?:sub)?sections?|clauses?|articles?|paragraphs?|secs?\.|art\.))`
	identifier  = `(?:\d+|[A-Z]+\b)(?:\.\d+)*[a-z]?(?:\(\w{1,4}\))*`
	document    = `(?: of (?:the|this|that|your|our) (?:(?:[A-Z][\w-]* (?:of |and )?)*[A-Z][\w-]*|(?:\w+ )??(?:agreement|contract|policy|terms(?: of \w+)?|document|handbook|lease|licen[cs]e)))?`
	reference   = `(?:[Tt]he (?:[\w-]+['’]s )?)?` + hole + `(?: \([A-Z][A-Za-z ]*\))?` + document
	attribution = `(?:(?:as )?per|according to|pursuant to|in accordance with|based on|as (?:\w+ed|set (?:out|forth)|laid (?:out|down)|shown|written) (?:in|by|under)|under|see(?: also)?)`
	reporting   = `(?:(?:also|\w+ly) )?(?:states?|says?|provides?|specif(?:y|ies)|stipulates?|notes?|explains?|confirms?|indicates?|establish(?:es)?|clarif(?:y|ies)|makes? clear|reads?)`
	// opening is where a clause starts that can lose its first words.
	opening = `(^[*_]*|^[\w*]+[,.] |[;:] |\| |, (?:and|but|so) )`
)

var (
	anySection  = regexp.MustCompile(sectionNoun + `[\s\pZ]*` + identifier)
	identifiers = regexp.MustCompile(`\b` + identifier)
	list        = regexp.MustCompile(`(§§ ?|\b(?i:sections|clauses|articles) )` + identifier + `(?:, ` + identifier + `)*,? (?:and|or) ` + identifier)
	decorated   = regexp.MustCompile(`\*\*` + hole + `\*\*|\*` + hole + `\*|_` + hole + "_|`" + hole + "`|\\[" + hole + `\](?:\([^)\s]*\))?`)
	bracketed   = regexp.MustCompile(`\[` + hole + `\]([^(]|$)`)
	// governed is a reference that its verb needs: "Refunds fall under §4."
	governed = regexp.MustCompile(`\b((?:falls?|fell|comes?|is|are|covered|governed|listed|defined|described|found|addressed|set out) under) ` + hole)
	paired   = regexp.MustCompile(hole + `(?:(?:,| and| or|, and) ` + hole + `)+`)
	// beside is a reference listed with one that stays.
	beside = regexp.MustCompile(`(` + anySection.String() + `)(?:,? (?:and|or) |[,;] )` + hole + `|` + hole + `(?:,? (?:and|or) |[,;] )(` + anySection.String() + `)`)
	// leading frames open a clause; the second group starts at the word that then does.
	leading = []*regexp.Regexp{
		regexp.MustCompile(opening + `(?i:` + attribution + `|in) ` + reference + `(?:[,:][*_]* | (the |an? |you |we ))`),
		regexp.MustCompile(opening + reference + `(?: ` + reporting + `(?: that |[:,] )|:[*_]* )()`),
		regexp.MustCompile(opening + reference + ` (?:says|states|reads) ((?:the|an?|you|we) .*\b(?:is|are|must|may|can|will|shall|has|have)\b|["“])`),
	}
	// detachable frames go without a trace, but for their groups.
	detachable = []*regexp.Regexp{
		regexp.MustCompile(` ?\((?:(?i:` + attribution + `|in) )?` + reference + `\)`),
		regexp.MustCompile(`, ` + attribution + ` ` + reference + `,( (?:and|but|so|which)\b)`),
		regexp.MustCompile(`, ` + attribution + ` ` + reference + `,`),
		regexp.MustCompile(`(?:[,;]| [—–-])? ` + attribution + ` ` + reference + `([.;:!?]?[*_]*(?: ?\[|$| \|))`),
		regexp.MustCompile(`(?:,| ?[—–]) ?` + reference + `(\.?$)`),
	}
	named = regexp.MustCompile(`(?:\b[Tt]he (?:[\w-]+['’]s )?)?` + hole)
)

// wrongSections returns the references, as written, that a claim's findings fault.
func wrongSections(claim ground.Claim) []string {
	var references []string
	for _, f := range claim.Findings {
		if (f.Kind == ground.UnknownSection || f.Kind == ground.WrongSection) && f.Claim != "" && !slices.Contains(references, f.Claim) {
			references = append(references, f.Claim)
		}
	}
	return references
}

// withoutSections returns a sentence that names none of the references.
func withoutSections(sentence string, references []string) string {
	if strings.Contains(sentence, hole) {
		return sentence
	}
	text := sentence
	for _, written := range references {
		text = punch(shorten(text, written), written)
	}
	if text == sentence {
		return sentence
	}
	text = decorated.ReplaceAllString(bracketed.ReplaceAllString(text, "("+hole+")$1"), hole)
	text = paired.ReplaceAllString(text, hole)
	text = beside.ReplaceAllString(text, "$1$2")
	text = governed.ReplaceAllString(text, "$1 "+unnamed)
	for _, frame := range leading {
		text = dropLeading(text, frame)
	}
	for i, frame := range detachable {
		kept := "$1"
		if i == 1 {
			kept = ",$1" // the comma also parts two clauses
		}
		if shorter := frame.ReplaceAllString(text, kept); strings.ContainsFunc(shorter, unicode.IsLetter) {
			text = strings.TrimLeft(shorter, " ")
		}
	}
	return anonymise(text)
}

// shorten takes a reference out of a list such as "Sections 9.4 and 12.3", or leaves a hole for its last.
func shorten(text, written string) string {
	wrong := identifiers.FindAllString(written, -1)
	return list.ReplaceAllStringFunc(text, func(whole string) string {
		noun, all := list.FindStringSubmatch(whole)[1], identifiers.FindAllString(whole, -1)
		kept := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return slices.Contains(wrong, id) })
		switch last := len(kept) - 1; {
		case len(kept) == len(all):
			return whole
		case last < 0:
			return hole
		case last == 0:
			return strings.NewReplacer("§§", "§", "s ", " ").Replace(noun) + kept[0]
		default:
			return noun + strings.Join(kept[:last], ", ") + " and " + kept[last]
		}
	})
}

// punch puts a hole for each whole occurrence of a reference, outside quotations.
func punch(text, written string) string {
	pattern, err := regexp.Compile(`"[^"]*"|“[^”]*”|(` + strings.Join(strings.Fields(regexp.QuoteMeta(written)), `[\s\pZ*]+`) + `)(\.?\w|\(\w)?`)
	if err != nil {
		return text // the reference is not UTF-8
	}
	var out strings.Builder
	from := 0
	for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:m[0]])
		if m[2] < m[3] && m[4] < 0 && !unicode.IsLetter(before) && !unicode.IsDigit(before) && before != '.' {
			out.WriteString(text[from:m[0]] + hole)
			from = m[1]
		}
	}
	return out.String() + text[from:]
}

func dropLeading(text string, frame *regexp.Regexp) string {
	m := frame.FindStringSubmatchIndex(text)
	if m == nil {
		return text
	}
	before, rest := text[:m[3]], text[m[1]:]
	if m[4] >= 0 {
		rest = text[m[4]:]
	}
	if !strings.ContainsFunc(rest, unicode.IsLetter) {
		return text
	}
	if strings.Trim(before, "*_") == "" && strings.Contains(text[m[3]:m[1]], before) {
		before = "" // the emphasis closed within the frame
	}
	if startsSentence(before) {
		rest = capitalise(rest)
	}
	return before + rest
}

// anonymise names no section where the grammar needs one.
func anonymise(text string) string {
	var out strings.Builder
	from := 0
	for _, m := range named.FindAllStringIndex(text, -1) {
		name := unnamed
		if startsSentence(text[:m[0]]) {
			name = capitalise(name)
		}
		out.WriteString(text[from:m[0]] + name)
		from = m[1]
	}
	return out.String() + text[from:]
}

func startsSentence(before string) bool {
	before = strings.TrimRight(before, "*_ ")
	return before == "" || strings.HasSuffix(before, "|") || strings.HasSuffix(before, ".")
}

// capitalise leaves names such as "iOS" and addresses as they are.
func capitalise(text string) string {
	start := len(text) - len(strings.TrimLeft(text, "*_"))
	word, _, _ := strings.Cut(text[start:], " ")
	first, size := utf8.DecodeRuneInString(word)
	if !unicode.IsLower(first) || word != strings.ToLower(word) || strings.ContainsAny(word, "/@") {
		return text
	}
	return text[:start] + string(unicode.ToUpper(first)) + text[start+size:]
}
