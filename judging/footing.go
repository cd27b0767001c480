package judging

import (
	"cmp"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

const (
	reportingVerb = `(?:says?|said|states?|stated|claims?|claimed|reports?|reported|mentions?|mentioned|told (?:us|me)|tells? (?:us|me)|` +
		`declares?|declared|alleges?|alleged|asserts?|asserted|writes|wrote|notes?|noted|indicates?|indicated|suggests?|believes?|describes?|described)`
	oldDocument = `(?:old|older|previous|former|earlier|prior|superseded|outdated|original|archived|last year['’]s)(?: [\pL\d-]+){0,3}? ` +
		`(?:versions?|editions?|revisions?|polic(?:y|ies)|terms|agreement|contract|documents?|rules?|handbook|schedule|guide|price list|sheet)`
)

var (
	attribution = pattern.MustCompile(`(?i)\b(?:\pL+ ` + reportingVerb + `|according to \pL+|(?:as )?per (?:the|your) \pL+|reportedly|allegedly|self-reported|` +
		`by (?:your|their|his|her) (?:own )?account|(?:from|based on) what you|in (?:your|their|his|her) (?:own )?words)\b`)
	pastVersion = pattern.MustCompile(`(?i)\b(?:` + oldDocument + `|previously|formerly|originally|used to (?:be|have|get|cost|allow|take|receive|pay|give)|` +
		`no longer (?:in force|current|applies|valid)|superseded|in the past,|(?:until|before) (?:\pL+ )?(?:19|20)\d\d)`)
	// leadingFrame matches who or what is said to say the rest of a sentence.
	leadingFrame = pattern.MustCompile(`(?i)^(?:(?:according to|as per|per|under|in|based on) [^,]{1,80},|previously,?|formerly,?|[^,.]{1,60}? ` +
		reportingVerb + `(?: that)?[,:]?) `)
)

// ownWords reports whether the claim has a match that it did not copy from the passage.
func ownWords(phrases *pattern.Pattern, claim string, p ground.Passage) bool {
	return slices.ContainsFunc(phrases.FindAllString(claim, -1), func(match string) bool {
		return !strings.Contains(p.Text, match)
	})
}

func (q *inquiry) wording() string { return q.segment.Statement + " " + q.segment.Text }

func (q *inquiry) attributes(p ground.Passage) bool { return ownWords(attribution, q.wording(), p) }

func (q *inquiry) describesOld(p ground.Passage) bool {
	year, _, _ := strings.Cut(p.Effective, "-")
	return ownWords(pastVersion, q.wording(), p) || slices.ContainsFunc([]string{p.Version, year}, func(name string) bool {
		// A short name such as "2" counts only after the word "version".
		if len(name) < len("2018") {
			name = "version " + cmp.Or(name, "\x00")
		}
		return strings.Contains(strings.ToLower(q.wording()), strings.ToLower(name)) && !strings.Contains(p.Text, name)
	})
}

func (q *inquiry) stale(p ground.Passage) bool { return p.Superseded && !q.describesOld(p) }

// firm returns the passages on which the claim, as it is worded, may rest alone.
func (q *inquiry) firm(passages []ground.Passage) []ground.Passage {
	weak := func(p ground.Passage) bool { return q.stale(p) || p.Provenance.Hearsay() && !q.attributes(p) }
	if !slices.ContainsFunc(passages, weak) {
		return passages
	}
	return slices.DeleteFunc(slices.Clone(passages), weak)
}

// withoutFrames drops "The customer says" and "Under the old terms," for the
// judge: a source does not speak of itself that way.
func withoutFrames(statement string, evidence []ground.Passage) string {
	if !slices.ContainsFunc(evidence, func(p ground.Passage) bool { return p.Provenance.Hearsay() || p.Superseded }) {
		return statement
	}
	frame := leadingFrame.FindString(statement)
	for _, p := range evidence {
		if frame != "" && (p.Provenance.Hearsay() && ownWords(attribution, frame, p) || p.Superseded && !strings.Contains(p.Text, frame)) {
			return statement[len(frame):]
		}
	}
	return statement
}

// onlySuperseded finds a claim that cites nothing but old versions, which needs no judge.
func (q *inquiry) onlySuperseded() []ground.Finding {
	if len(q.evidence) == 0 || q.pooled || slices.ContainsFunc(q.evidence, func(p ground.Passage) bool { return !q.stale(p) }) {
		return nil
	}
	return []ground.Finding{q.supersededFinding(q.evidence[0], "")}
}

// footing finds a supported claim that stands only on an old version or on someone's word.
func (q *inquiry) footing(claim *ground.Claim) []ground.Finding {
	if len(q.firm(q.evidence)) == len(q.evidence) {
		return nil
	}
	var supporters []ground.Passage
	evidence := map[int]string{}
	for _, citation := range claim.Citations {
		if citation.Relation == ground.Supports {
			supporters, evidence[citation.N] = append(supporters, q.sources[citation.N]), citation.Evidence
		}
	}
	firm := q.firm(supporters)
	if claim.Verdict != ground.Supported || len(firm) == len(supporters) || len(firm) > 0 && len(q.exact(q.firm(q.evidence))) == 0 {
		return nil
	}
	if i := slices.IndexFunc(supporters, func(p ground.Passage) bool { return p.Provenance.Hearsay() && !q.stale(p) }); i >= 0 {
		return []ground.Finding{q.provenanceFinding(supporters[i])}
	}
	old := supporters[slices.IndexFunc(supporters, q.stale)]
	return []ground.Finding{q.supersededFinding(old, evidence[old.N])}
}

func (q *inquiry) supersededFinding(p ground.Passage, evidence string) ground.Finding {
	name := strings.TrimSpace(cmp.Or(p.Document, p.Title, "the source") + " " + cmp.Or(p.Version, p.Effective))
	return ground.Finding{Kind: ground.SupersededSource, Claim: q.segment.Text, Source: name + " is superseded", Evidence: evidence, N: p.N}
}

func (q *inquiry) provenanceFinding(p ground.Passage) ground.Finding {
	source := cmp.Or(p.Document, p.Title, "the source") + " is " + string(p.Provenance)
	return ground.Finding{Kind: ground.ProvenanceUpgraded, Claim: q.segment.Text, Source: source, N: p.N}
}
