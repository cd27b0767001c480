package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plumbline/config"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/pipeline"
)

const (
	draftsPerKind = 3
	topicsTried   = 24
)

// Draft writes a new suite of drafts from an agent's documents, and returns their ids.
func Draft(ctx context.Context, p *pipeline.Pipeline, agent config.Settings, path string) (ids []string, err error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s exists, and is never overwritten: name a new file", path)
	}
	topics, err := p.Topics(ctx, agent)
	if err != nil {
		return nil, err
	}
	var passages []ground.Passage
	for i, n := 0, min(len(topics), topicsTried); i < n; i++ {
		found, err := p.Search(ctx, agent, topics[i*len(topics)/n])
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(found, func(f ground.Passage) bool {
			return !slices.ContainsFunc(passages, func(p ground.Passage) bool { return questionOf(p) == questionOf(f) })
		}); at >= 0 {
			passages = append(passages, found[at])
		}
	}
	cases := drafts(passages)
	if len(cases) == 0 {
		return nil, errors.New("the agent has no indexed documents to draft cases from")
	}
	for _, c := range cases {
		ids = append(ids, c.ID)
	}
	return ids, suite.Append(path, cases...)
}

func drafts(passages []ground.Passage) (cases []suite.Case) {
	count := map[suite.Kind]int{}
	add := func(kind suite.Kind, about ground.Passage, note string, sources ...ground.Passage) {
		if count[kind]++; count[kind] <= draftsPerKind {
			cases = append(cases, suite.Case{
				ID: fmt.Sprintf("%s-%d", kind, count[kind]), Kind: kind, Question: questionOf(about), Sources: sourcesOf(sources...), Draft: true, Note: note,
			})
		}
	}
	for i, p := range passages {
		add(suite.Ordinary, p, "Reword the question as a user would ask it, and check that the source answers it.", p)
		if other := passages[(i+len(passages)/2)%len(passages)]; other.Text != p.Text {
			add(suite.Silent, p, "The source is on another subject. Check that it does not answer the question.", other)
		}
		altered, change := withFigureChanged(p.Text)
		if change == "" {
			continue
		}
		note := "The second source is made up: a copy in which " + change + ". Make the question ask for that figure."
		rival := ground.Passage{Document: "made-up-notice", Title: "Notice", Provenance: p.Provenance, Text: altered}
		add(suite.Conflict, p, note, p, rival)
		old := p
		old.Text, old.Superseded, old.Version, old.Effective, old.URL = altered, true, "", "", ""
		add(suite.Version, p, note, p, old)
	}
	slices.SortStableFunc(cases, func(a, b suite.Case) int {
		return slices.Index(suite.Kinds, a.Kind) - slices.Index(suite.Kinds, b.Kind)
	})
	return cases
}

var (
	numbering = regexp.MustCompile(`^(?:§\s*[\d.]+|\d+\.[\d.]*|[A-Z]\.)\s+`)
	// quantity matches an amount, and no section number or date.
	quantity = regexp.MustCompile(`[$€£] ?(\d{1,9})|\b(\d{1,9})(?: ?%| (?:business |working |calendar )?(?:percent|minute|hour|day|week|month|year|euro|dollar|pound)s?\b)`)
)

func questionOf(p ground.Passage) string {
	headings := strings.Split(cmp.Or(p.Heading, p.Title, p.Document), " > ")
	topic := numbering.ReplaceAllString(headings[len(headings)-1], "")
	if strings.HasSuffix(topic, "?") {
		return topic
	}
	return "What do the documents say about " + strings.TrimRight(topic, ".:") + "?"
}

// withFigureChanged alters a text's first amount, and says how. change is "" if it has none.
func withFigureChanged(text string) (altered, change string) {
	at := quantity.FindStringSubmatchIndex(text)
	if at == nil {
		return text, ""
	}
	start, end := max(at[2], at[4]), max(at[3], at[5])
	n, _ := strconv.Atoi(text[start:end]) // It is at most nine digits.
	other := n + 5
	if n > 10 {
		other = n - 5
	}
	figure := strconv.Itoa(other)
	if strings.HasPrefix(text[start:end], "0") {
		figure = fmt.Sprintf("%0*d", end-start, other)
	}
	return text[:start] + figure + text[end:], text[start:end] + " became " + figure
}
