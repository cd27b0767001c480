package console

import (
	"net/http"
	"slices"
	"strings"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/retrieval"
)

type documentView struct {
	Agent      string            `json:"agent"`
	Source     string            `json:"source"`
	Path       string            `json:"path"`
	Title      string            `json:"title"`
	Version    string            `json:"version"`
	Effective  string            `json:"effective"`
	Provenance ground.Provenance `json:"provenance"`
	Status     string            `json:"status"`
}

type indexError struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

type sourcesView struct {
	Documents []documentView `json:"documents"`
	Errors    []indexError   `json:"errors"`
	Passages  int            `json:"passages"`
}

func (s *server) sources(r *http.Request) (sourcesView, error) {
	view := sourcesView{Documents: []documentView{}, Errors: []indexError{}}
	names, only := agentNames(s.pipeline.Config()), r.URL.Query().Get("agent")
	if only != "" {
		names = []string{only}
	}
	var sources []config.Source
	for _, name := range names {
		agent, err := s.settings(name)
		if err != nil {
			return view, err
		}
		documents, err := s.pipeline.Documents(r.Context(), agent)
		if err != nil {
			return view, err
		}
		for _, d := range documents {
			view.Documents = append(view.Documents, documentView{name, d.Folder, d.Path, d.Title, d.Version, d.Effective, d.Provenance, status(d)})
		}
		sources = append(sources, agent.Sources...)
	}
	report := s.pipeline.IndexReport()
	view.Passages = report.Passages
	for _, skipped := range report.Skipped {
		if only == "" || slices.ContainsFunc(sources, func(source config.Source) bool { return within(skipped.Path, source.Path) }) {
			view.Errors = append(view.Errors, indexError{skipped.Path, skipped.Cause})
		}
	}
	return view, nil
}

func status(d retrieval.Document) string {
	switch {
	case d.Hidden:
		return "hidden"
	case d.Superseded:
		return "superseded"
	default:
		return "current"
	}
}

func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}
