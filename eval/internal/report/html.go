package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"plumbline/eval/internal/outcome"
	"plumbline/ground"
)

//go:embed page.html
var pageSource string

// HTML writes one page that loads nothing and runs no script.
func (r Report) HTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"percent": percent, "quote": quote, "groundedAndWrong": groundedAndWrong,
		"words": strings.NewReplacer("_", " ").Replace,
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		outcome.Run
		Summary  Summary
		Compared bool
		Changes  []Change
	}{r.Run, Summarise(r.Run), r.Baseline != nil, r.changes()})
}

// quotation is a cited passage, split around its evidence.
type quotation struct {
	ground.Citation
	Source                *ground.Passage
	Before, Marked, After string
}

// surroundings is how many characters stand on each side of the evidence. A case lists its sources whole, once.
const surroundings = 400

func quote(result *ground.Result, citation ground.Citation) quotation {
	q := quotation{Citation: citation, Marked: citation.Evidence}
	for i, source := range result.Sources {
		if source.N != citation.N {
			continue
		}
		q.Source = &result.Sources[i]
		if before, after, found := strings.Cut(source.Text, citation.Evidence); found {
			q.Before, q.After = before, after
		}
	}
	if runes := []rune(q.Before); len(runes) > surroundings {
		q.Before = "…" + string(runes[len(runes)-surroundings:])
	}
	if runes := []rune(q.After); len(runes) > surroundings {
		q.After = string(runes[:surroundings]) + "…"
	}
	return q
}
