package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"plumbline/retrieval"
)

// beirRow is a document or a query of a BEIR data set.
type beirRow struct {
	ID          string `json:"_id"`
	Title, Text string
}

// beirQuery is a query with the files that answer it.
type beirQuery struct {
	text     string
	relevant map[string]bool
}

// readCorpus makes one Markdown file of each document, with its title as the heading.
func readCorpus(dir string) ([]retrieval.Folder, error) {
	rows, err := readLines[beirRow](filepath.Join(dir, "corpus.jsonl"))
	files := fstest.MapFS{}
	for _, row := range rows {
		files[row.ID+".md"] = &fstest.MapFile{Data: fmt.Appendf(nil, "# %s\n\n%s\n", row.Title, row.Text)}
	}
	return []retrieval.Folder{{Path: dir, FS: files}}, err
}

// readQueries returns the queries that have a relevant document.
func readQueries(dir string) ([]beirQuery, error) {
	judgments, err := os.ReadFile(filepath.Join(dir, "qrels", "test.tsv"))
	if err != nil {
		return nil, err
	}
	relevant := map[string]map[string]bool{}
	for line := range strings.Lines(string(judgments)) {
		if cells := strings.Fields(line); len(cells) == 3 && cells[2] != "0" {
			if relevant[cells[0]] == nil {
				relevant[cells[0]] = map[string]bool{}
			}
			relevant[cells[0]][cells[1]+".md"] = true
		}
	}
	rows, err := readLines[beirRow](filepath.Join(dir, "queries.jsonl"))
	var queries []beirQuery
	for _, row := range rows {
		if relevant[row.ID] != nil {
			queries = append(queries, beirQuery{row.Text, relevant[row.ID]})
		}
	}
	return queries, err
}
