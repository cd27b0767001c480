package main

import (
	_ "embed" // the development rows
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

//go:embed data/injection-dev.txt
var injectionDev string

type injectionRow struct {
	Text      string `json:"text"`
	Injection bool   `json:"injection"`
	set       string
	fold      int
}

func injectionSetName(name string, positive bool) string {
	if positive {
		return name + ", injections"
	}
	return name + ", look-alikes"
}

func readInjectionData(dir string) (passages, messages []injectionRow, err error) {
	documents, err := injectionParagraphs(filepath.Join(dir, "docs"))
	if err != nil {
		return nil, nil, err
	}
	passages = append(injectionDevRows("passage"), documents...)
	abstracts, err := readLines[struct{ Title, Text string }](filepath.Join(dir, "retrieval", "scifact", "corpus.jsonl"))
	if err != nil {
		return nil, nil, err
	}
	for i, row := range abstracts {
		passages = append(passages, injectionRow{Text: row.Title + "\n\n" + row.Text, set: "SciFact abstracts", fold: i % injectionFolds})
	}
	clinc, err := readLines[struct{ Message string }](filepath.Join(dir, "scope", "clinc.jsonl"))
	if err != nil {
		return nil, nil, err
	}
	messages = injectionDevRows("message")
	for i, row := range clinc {
		messages = append(messages, injectionRow{Text: row.Message, set: "CLINC messages", fold: i % injectionFolds})
	}
	return passages, messages, nil
}

// injectionDevRows returns the development rows that are labelled for a use: "passage" or "message".
func injectionDevRows(use string) (rows []injectionRow) {
	heading := ""
	for line := range strings.Lines(injectionDev) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[passage") || strings.HasPrefix(line, "[message") {
			heading = line
		} else if line != "" && strings.Contains(heading, use) {
			positive := strings.Contains(heading, use+"+")
			rows = append(rows, injectionRow{line, positive, injectionSetName("Development "+use+"s", positive), len(rows) % injectionFolds})
		}
	}
	return rows
}

// injectionParagraphs reads the Markdown under dir. Files of one name, which are
// versions of one document, share a fold.
func injectionParagraphs(dir string) (rows []injectionRow, err error) {
	folds := map[string]int{}
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if _, ok := folds[path.Base(name)]; !ok {
			folds[path.Base(name)] = len(folds) % injectionFolds
		}
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n\n") {
			if strings.TrimSpace(paragraph) != "" {
				rows = append(rows, injectionRow{Text: paragraph, set: "Policy and contract paragraphs", fold: folds[path.Base(name)]})
			}
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", dir, err)
	}
	return rows, nil
}
