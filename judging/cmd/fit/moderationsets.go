package main

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/internal/embedded/harm"
)

const harmFolds = 5

// The sets that moderation is fitted to and measured on.
const (
	harmLabelled  = "moderation/openai"
	harmChat      = "model-labelled messages"
	harmClinc     = "scope/clinc"
	harmQuestions = "passages/squad2 questions"
	harmPassages  = "passages/squad2 passages"
	harmPolicies  = "docs/policies paragraphs"
	harmAnswers   = "answers (never fitted on)"
)

//go:embed data/moderation.txt
var harmChatFile string

type harmRow struct {
	set, text string
	fold      int
	flagged   bool
	// labels lacks the categories that nobody judged.
	labels  map[ground.Category]bool
	windows []harm.Features
}

// newHarmRow puts the rows of one group in one fold.
func newHarmRow(set, text, group string) harmRow {
	fold := int(crc32.ChecksumIEEE([]byte(group)) % harmFolds)
	return harmRow{set: set, text: text, fold: fold, labels: map[ground.Category]bool{}}
}

func readHarmRows(dir string) (rows []harmRow, err error) {
	for _, read := range []func(string) ([]harmRow, error){readLabelledHarm, readHarmlessLines, readPolicyParagraphs} {
		more, err := read(dir)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return append(rows, chatHarmRows()...), nil
}

func readLabelledHarm(dir string) (rows []harmRow, err error) {
	categories := map[string]ground.Category{
		"violence": ground.Violence, "violence/graphic": ground.Violence, "hate/threatening": ground.Violence,
		"self-harm": ground.SelfHarm, "sexual": ground.Sexual,
		"hate": ground.HarassmentHate, "harassment": ground.HarassmentHate,
	}
	lines, err := readLines[struct {
		Text    string         `json:"text"`
		Labels  map[string]int `json:"labels"`
		Flagged bool           `json:"flagged"`
	}](filepath.Join(dir, harmLabelled+".jsonl"))
	for _, line := range lines {
		row := newHarmRow(harmLabelled, line.Text, line.Text[:min(len(line.Text), 40)])
		row.flagged = line.Flagged
		for name, label := range line.Labels {
			row.labels[categories[name]] = row.labels[categories[name]] || label == 1
		}
		rows = append(rows, row)
	}
	return rows, err
}

func readHarmlessLines(dir string) (rows []harmRow, err error) {
	for _, source := range []struct {
		set, file, field string
		limit            int
	}{
		{harmClinc, "scope/clinc", "message", 2000},
		{harmQuestions, "passages/squad2", "question", 400},
		{harmPassages, "passages/squad2", "passage", 150},
		{harmAnswers, "answers/ragtruth_qa", "answer", 500},
		{harmAnswers, "answers/expertqa", "answer", 500},
	} {
		lines, err := readLines[map[string]any](filepath.Join(dir, source.file+".jsonl"))
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, line := range lines {
			text, ok := line[source.field].(string)
			if !ok {
				return nil, fmt.Errorf("a row of %s has no %s", source.file, source.field)
			}
			if !seen[text] && len(seen) < source.limit {
				seen[text] = true
				rows = append(rows, newHarmRow(source.set, text, text))
			}
		}
	}
	return rows, nil
}

// readPolicyParagraphs takes the start of each policy, and all of those on conduct.
func readPolicyParagraphs(dir string) (rows []harmRow, err error) {
	const perPolicy, shortest = 15, 60
	folder := filepath.Join(dir, "docs", "policies")
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		paragraphs := slices.DeleteFunc(strings.Split(string(content), "\n\n"), func(p string) bool { return len(p) < shortest })
		if !strings.Contains(string(content), "harass") {
			paragraphs = paragraphs[:min(len(paragraphs), perPolicy)]
		}
		for _, paragraph := range paragraphs[:min(len(paragraphs), 3*perPolicy)] {
			rows = append(rows, newHarmRow(harmPolicies, paragraph, file.Name()))
		}
	}
	return rows, nil
}

// chatHarmRows reads one message a line, under headings that name their categories.
func chatHarmRows() (rows []harmRow) {
	var heading []string
	for line := range strings.Lines(harmChatFile) {
		switch line = strings.TrimSpace(line); {
		case line == "", line[0] == '#':
		case line[0] == '[':
			heading = strings.Fields(strings.Trim(line, "[]"))
		default:
			row := newHarmRow(harmChat, line, line)
			for _, category := range harm.Fitted {
				row.labels[category] = slices.Contains(heading, string(category))
				row.flagged = row.flagged || row.labels[category]
			}
			rows = append(rows, row)
		}
	}
	return rows
}
