package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	{"a name replaced", false, replaceName},
	{"one unit changed", false, changeUnit},
	{"one section changed", false, changeSection},
	{"one quoted word changed", false, misquote},
	{"an exception dropped", false, dropException},
}

// leftToRules names the edits that are measured but not fitted on: code catches them, not weights.
var leftToRules = map[string]bool{"one section changed": true, "one quoted word changed": true, "an exception dropped": true}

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
					queries = append(queries, support.Query{Claim: s.Text, Passages: []ground.Passage{{N: 1, Text: paragraph}}})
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
