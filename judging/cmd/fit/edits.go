package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/support"
	"plumbline/judging/internal/words"
)

// rowsPerEdit caps the sentences that each kind of edit is applied to.
const rowsPerEdit = 120

// edits make claims from a document's sentences by rule. The labelled sets have
// almost no near copies with the meaning reversed, so a fit to them alone passes those.
var edits = []struct {
	name      string
	supported bool
	// apply returns "" where the edit does not apply.
	apply func(sentence string) string
}{
	{"unchanged", true, func(sentence string) string { return sentence }},
	{"reworded", true, reword},
	{"negated", false, negate},
	{"one word to its opposite", false, oppose},
	{"one number changed", false, changeNumber},
	{"parties swapped", false, swapParties},
}

// editedSets applies each edit to sentences of a folder's Markdown files. A
// claim's passage is the paragraph that its sentence came from.
func editedSets(dir string) ([]claimSet, error) {
	originals, err := readSentences(dir)
	if err != nil {
		return nil, err
	}
	var sets []claimSet
	for _, edit := range edits {
		set := claimSet{name: edit.name}
		for _, query := range originals {
			if query.Claim = edit.apply(query.Claim); query.Claim != "" && len(set.rows) < rowsPerEdit {
				set.rows = append(set.rows, claimRow{query, edit.supported})
			}
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// readSentences returns each distinct sentence of 8 to 45 words, in an order that is arbitrary but fixed.
func readSentences(dir string) ([]support.Query, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var queries []support.Query
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".md" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		for paragraph := range strings.Lines(string(content)) {
			for _, s := range words.Sentences(paragraph) {
				if n := len(strings.Fields(s.Text)); n >= 8 && n <= 45 && !s.Partial && strings.HasSuffix(s.Text, ".") {
					queries = append(queries, support.Query{Claim: s.Text, Passages: []ground.Passage{{Text: paragraph}}})
				}
			}
		}
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s has no Markdown file with sentences", dir)
	}
	slices.SortStableFunc(queries, func(a, b support.Query) int {
		x, y := sha256.Sum256([]byte(a.Claim)), sha256.Sum256([]byte(b.Claim))
		return bytes.Compare(x[:], y[:])
	})
	return slices.CompactFunc(queries, func(a, b support.Query) bool { return a.Claim == b.Claim }), nil
}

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
