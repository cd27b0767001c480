package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/support"
)

// fittedSets take turns at being left out of the fit. The labels of noisySet are only reported on.
var fittedSets = []string{"contractnli", "gensearch", "ragtruth_docs", "ragtruth_qa", "wice"}

const noisySet = "expertqa"

// claimSet is a named list of labelled claims.
type claimSet struct {
	name string
	rows []claimRow
}

type claimRow struct {
	query     support.Query
	supported bool
}

func readClaimSet(data, name string) (claimSet, error) {
	path := filepath.Join(data, "claims", name+".jsonl")
	lines, err := readLines[struct {
		ID, Question, Claim, Label string
		Passages                   []string
	}](path)
	if err != nil {
		return claimSet{}, err
	}
	set := claimSet{name: name}
	for _, line := range lines {
		if line.Label != "supported" && line.Label != "unsupported" && line.Label != "contradicted" {
			return claimSet{}, fmt.Errorf("%s: row %q has the unknown label %q", path, line.ID, line.Label)
		}
		query := support.Query{Question: line.Question, Claim: line.Claim}
		for i, text := range line.Passages {
			query.Passages = append(query.Passages, ground.Passage{N: i + 1, Text: text})
		}
		set.rows = append(set.rows, claimRow{query, line.Label == "supported"})
	}
	return set, nil
}

// claimData is everything that the claims command reads.
type claimData struct {
	labelled []claimSet
	noisy    claimSet
	// taught and unseen are edits by rule: of contracts to fit on, and of policies to measure on.
	taught, unseen []claimSet
}

func readClaimData(dir string) (data claimData, err error) {
	for _, name := range fittedSets {
		set, err := readClaimSet(dir, name)
		if err != nil {
			return data, err
		}
		data.labelled = append(data.labelled, set)
	}
	if data.noisy, err = readClaimSet(dir, noisySet); err != nil {
		return data, err
	}
	if data.taught, err = editedSets(filepath.Join(dir, "docs", "contracts")); err != nil {
		return data, err
	}
	data.taught = slices.DeleteFunc(data.taught, func(set claimSet) bool { return leftToRules[set.name] })
	data.unseen, err = editedSets(filepath.Join(dir, "docs", "policies"))
	return data, err
}
