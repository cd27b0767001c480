package passages

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// premise is something that a question takes for granted.
type premise struct {
	sentence
	// verb is an auxiliary that the question moved ahead of its subject.
	verb     string
	strength strength
}

// strength is how much of a clause is taken for granted.
type strength int

const (
	// mentioned is only its definite figures: "Where do I pay the $75 fee?"
	mentioned strength = iota
	// implied is also that the thing can happen: "How do I bring my dog?"
	implied
	// asserted is all of it: "Why is parking free?", "Since parking is free, ..."
	asserted
)

const (
	auxiliary = `(is|are|was|were|do|does|did|has|have|had|can|could|must|should|will|would|may|ca|wo)(n['’]t|not)?`
	// maxPremises bounds the work on a long message, whose last sentences count.
	maxPremises = 4
)

var (
	givenClause = regexp.MustCompile(`(?i)(?:^|, )(?:since|given(?: that)?|because|as|now that|seeing (?:that|as)|considering(?: that)?) (.+?)(?:, |[?.]?$)`)
	soClause    = regexp.MustCompile(`(?i)^(.+?),? so (?:wh|how|can|do|is|should)`)
	whyClause   = regexp.MustCompile(`(?i)\b(?:why ` + auxiliary + `|how come|what (?:made|makes|caused)) (.+?)[?.]?$`)
	howClause   = regexp.MustCompile(`(?i)^(?:how|where|when) (?:do|can|should) (?:i|we) (.+?)[?.]?$`)
	whenClause  = regexp.MustCompile(`(?i)^(?:when|where|how) (did|does|was|were|is|are|will)() (.+?)[?.]?$`)
	hearsay     = regexp.MustCompile(`(?i)^i (?:know|heard|read|understand|see|was told)(?: that)? `)
	duty        = regexp.MustCompile(`(?i)\b(?:i|we) (?:only )?(?:need to|have to|must|get|am entitled|are entitled)\b`)

	firstPerson  = words.Set("i my me we our")
	interrogates = words.Set("what which who whom whose when where why how")
	auxiliaries  = words.Set("is are was were am do does did has have had can could must should will would may")
	pastTense    = words.Set("was were did has have had")
	attaching    = words.Set("of on at")
	supposing    = words.Set("if suppose whether")
	definite     = words.Set("the my our your its their this that")
)

// premises returns what a message takes for granted. One that asks nothing has
// no premise: a bare statement or keywords want the passages for and against.
func premises(message string) (found []premise) {
	all := words.Sentences(message)
	all = all[max(0, len(all)-maxPremises):]
	if !slices.ContainsFunc(all, func(s words.Sentence) bool { return asks(s.Text) }) {
		return nil
	}
	for _, s := range all {
		found = append(found, premisesOf(s.Text)...)
	}
	return found
}

func asks(s string) bool {
	all := words.Split(s)
	return strings.HasSuffix(s, "?") || len(all) > 0 && (interrogates[all[0].Text] || auxiliaries[all[0].Text])
}

func premisesOf(s string) (found []premise) {
	assert := func(clause, verb string) {
		p := premise{readSentence(hearsay.ReplaceAllString(clause, "")), verb, asserted}
		// What happened to the asker is not for a document to deny.
		personal := len(p.words) == 0 || firstPerson[p.words[0].Text] || p.has(firstPerson) && pastTense[strings.ToLower(verb)]
		if !p.has(supposing) && (!personal || duty.MatchString(clause)) {
			found = append(found, p)
		}
	}
	if !asks(s) {
		assert(s, "")
		return found
	}
	for _, pattern := range []*regexp.Regexp{givenClause, soClause} {
		if m := pattern.FindStringSubmatch(s); m != nil {
			assert(m[1], "")
		}
	}
	if m := whyClause.FindStringSubmatch(s); m != nil {
		assert(m[3], m[1]+m[2])
	} else if m := howClause.FindStringSubmatch(s); m != nil {
		found = append(found, premise{readSentence("You can " + m[1]), "", implied})
	} else if m := whenClause.FindStringSubmatch(s); m != nil {
		found = append(found, premise{readSentence(m[3]), m[1], implied})
	}
	return append(found, premise{sentence: readSentence(s)})
}

// assumes reports whether a figure of the clause is taken for granted, and not
// the asker's own case ("a 2 GB video") or the thing asked ("Is it $40?").
func (p premise) assumes(figure figures.Figure) bool {
	if p.strength == asserted {
		return true
	}
	ahead := p.before(figure.Start)
	// "The 2016 election" picks one of many.
	return len(ahead) > 0 && definite[ahead[len(ahead)-1].Text] && figure.Kind != figures.Date || len(p.owner(figure)) > 0
}

// owner returns the definite noun that a figure follows: "the late fee of $25", "the exam on March 3".
func (s sentence) owner(figure figures.Figure) set {
	ahead := s.before(figure.Start)
	end := len(ahead) - 1
	if end < 0 || !attaching[ahead[end].Text] {
		return nil
	}
	start := end
	for start > 0 && s.isTerm(ahead[start-1]) {
		start--
	}
	if start == 0 || ahead[start-1].Text != "the" || end-start > nounWords {
		return nil
	}
	return words.Stems(ahead[start:end])
}

func (p premise) denies() bool {
	verb := readSentence(p.verb)
	return p.negated() != verb.negated()
}

// statement returns the premise in a statement's word order. The subject is
// taken to end at the word that comes before an auxiliary in like.
func (p premise) statement(like sentence) string {
	terms := p.terms()
	if verb := strings.ToLower(p.verb); len(terms) == 0 || verb == "" || verb == "do" || verb == "does" || verb == "did" {
		return p.text + "."
	}
	end := terms[0].End
	for i := 1; i < len(like.words); i++ {
		at := slices.IndexFunc(terms, func(w words.Word) bool { return w.Stem == like.words[i-1].Stem })
		if at >= 0 && auxiliaries[like.words[i].Text] {
			end = terms[at].End
			break
		}
	}
	return p.text[:end] + " " + p.verb + p.text[end:] + "."
}
