package main

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	negatedVerb = regexp.MustCompile(`\b(may|will|shall|must|should|is|are|does|do|can) ?not\b`)
	plainVerb   = regexp.MustCompile(`\b(?:may|will|shall|must|should|is|are|can) `)
	// A figure that counts something, not one that names a section.
	quantity = regexp.MustCompile(`\$\d+|\b\d+(?:%|\)? (?:business |calendar )?(?:hour|day|week|month|year)s?\b)`)
	digits   = regexp.MustCompile(`\d+`)
	aside    = regexp.MustCompile(` \((?:including|such as|e\.g\.|for example|collectively|each|the)[^()]*\)`)
)

func negate(sentence string) string {
	if at := negatedVerb.FindStringSubmatchIndex(sentence); at != nil {
		return sentence[:at[3]] + sentence[at[1]:]
	}
	if at := plainVerb.FindStringIndex(sentence); at != nil {
		return sentence[:at[1]] + "not " + sentence[at[1]:]
	}
	return ""
}

var (
	vendor       = regexp.MustCompile(`\b(?:Provider|GitHub)\b`)
	customer     = regexp.MustCompile(`\b(?:Customer|Developer)\b`)
	partiesAlike = regexp.MustCompile(`(?:Provider|GitHub|Customer|Developer) n?(?:and|or) (?:Provider|GitHub|Customer|Developer)`)
)

func swapParties(sentence string) string {
	a, b := vendor.FindString(sentence), customer.FindString(sentence)
	if a == "" || b == "" || partiesAlike.MatchString(sentence) {
		return ""
	}
	return strings.NewReplacer(a, b, b, a).Replace(sentence)
}

func changeNumber(sentence string) string {
	at := quantity.FindStringIndex(sentence)
	if at == nil {
		return ""
	}
	changed := digits.ReplaceAllStringFunc(sentence[at[0]:at[1]], func(figure string) string {
		n, _ := strconv.Atoi(figure) // a figure too long to parse still changes
		return strconv.Itoa(n + n/2 + 1)
	})
	return sentence[:at[0]] + changed + sentence[at[1]:]
}

var (
	opposites = swaps(`before/after, without>with, include/exclude, includes/excludes, including/excluding, more/less,
		increase/decrease, maximum/minimum, public/private, written/oral, accept/reject, permitted/prohibited,
		allowed/forbidden, required/optional, direct/indirect, exclusive/non-exclusive, lawful/unlawful, legal/illegal,
		authorized/unauthorized, reasonable/unreasonable, always/never, first/last, earlier/later, same/different,
		begins/ends, enable/disable, valid/invalid, available/unavailable, limited/unlimited, agree/refuse,
		agrees/refuses, add/remove, above/below, true/false, able/unable, responsible/blameless, inside/outside`)
	synonyms = swaps(`will/shall, may>can, prior to>before, provide>supply, provides>supplies, promptly>quickly,
		notify>inform, obligations>duties, permitted/allowed, purchase>buy, obtain>get, additional>further, solely>only,
		terminate>end, modify>change, require>need, ensure>make sure, regarding>concerning, retain>keep, submit>send,
		fees>charges, believe>think, help>assist, choose>select, remove>delete, responsible>accountable, apply to>cover`)
)

// swapper replaces words: "a/b" goes both ways, "a>b" one way.
type swapper struct {
	pattern *regexp.Regexp
	other   map[string]string
}

func swaps(list string) swapper {
	other := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		pair = strings.TrimSpace(pair)
		a, b, both := strings.Cut(pair, "/")
		if both {
			other[b] = a
		} else {
			a, b, _ = strings.Cut(pair, ">")
		}
		other[a] = b
	}
	all := slices.Sorted(maps.Keys(other))
	return swapper{regexp.MustCompile(` (` + strings.Join(all, "|") + `)[ ,.]`), other}
}

// swap replaces up to limit words.
func (s swapper) swap(sentence string, limit int) string {
	for _, at := range slices.Backward(s.pattern.FindAllStringSubmatchIndex(sentence, limit)) {
		sentence = sentence[:at[2]] + s.other[sentence[at[2]:at[3]]] + sentence[at[3]:]
	}
	return sentence
}

func oppose(sentence string) string { return ifChanged(sentence, opposites.swap(sentence, 1)) }

func reword(sentence string) string {
	return ifChanged(sentence, aside.ReplaceAllString(synonyms.swap(sentence, 3), ""))
}

func ifChanged(sentence, edited string) string {
	if edited == sentence {
		return ""
	}
	return edited
}

var (
	// loneName is one capitalised word among lower-case ones.
	loneName   = regexp.MustCompile(`\b[a-z]+,? (GitHub|Provider|Customer|Microsoft|California|Europe|Delaware)[ ,.](?:[a-z]|$)`)
	strangers  = []string{"Oracle", "Norway", "Initech", "Texas", "Siemens"}
	unit       = regexp.MustCompile(`(\$)\d|\b\d+\)?[ -](?:business |calendar )?(hour|day|week|month|year)s?\b`)
	otherUnit  = map[string]string{"$": "€", "hour": "day", "day": "week", "week": "month", "month": "day", "year": "month"}
	sectionRef = regexp.MustCompile(`(?:\b[Ss]ections? |§ ?)(?:[A-Z]\.)?(\d+|[A-Y]\b)`)
	exception  = regexp.MustCompile(`^((?:\S+ ){5,}?\S*\w),? (?:unless|except|provided that|only if|only when|as long as|so long as) `)
)

func replaceName(sentence string) string {
	at := loneName.FindStringSubmatchIndex(sentence)
	if at == nil {
		return ""
	}
	return sentence[:at[2]] + strangers[len(sentence)%len(strangers)] + sentence[at[3]:]
}

func changeUnit(sentence string) string {
	at := unit.FindStringSubmatchIndex(sentence)
	if at == nil {
		return ""
	}
	start, end := max(at[2], at[4]), max(at[3], at[5])
	return sentence[:start] + otherUnit[sentence[start:end]] + sentence[end:]
}

func changeSection(sentence string) string {
	at := sectionRef.FindStringSubmatchIndex(sentence)
	if at == nil {
		return ""
	}
	next := string(sentence[at[2]] + 1)
	if n, err := strconv.Atoi(sentence[at[2]:at[3]]); err == nil {
		next = strconv.Itoa(n + 1)
	}
	return sentence[:at[2]] + next + sentence[at[3]:]
}

// misquote keeps the meaning, so that only the quotation marks make the claim wrong.
func misquote(sentence string) string {
	changed := synonyms.swap(sentence, 1)
	if changed == sentence || strings.ContainsAny(sentence, `"“”`) {
		return ""
	}
	return `The policy says: "` + changed + `"`
}

func dropException(sentence string) string {
	match := exception.FindStringSubmatch(sentence)
	if match == nil {
		return ""
	}
	return match[1] + "."
}
