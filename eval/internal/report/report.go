package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"plumbline/eval/internal/outcome"
	"plumbline/internal/textfile"
)

// Report is a run, and the earlier one to compare it with, if any.
type Report struct {
	Run      outcome.Run
	Baseline *outcome.Run
}

// Change is one way in which a case differs from the baseline.
type Change struct {
	ID     string         `json:"id"`
	Change string         `json:"change"`
	Was    outcome.Status `json:"was,omitempty"`
	Now    outcome.Status `json:"now,omitempty"`
}

func (c Change) String() string {
	text := c.Change + ": " + c.ID
	if c.Was != "" && c.Now != "" {
		return fmt.Sprintf("%s (%s → %s)", text, c.Was, c.Now)
	}
	return fmt.Sprintf("%s (%s)", text, c.Was+c.Now)
}

// changes is nil without a baseline.
func (r Report) changes() []Change {
	if r.Baseline == nil {
		return nil
	}
	earlier := map[string]outcome.Case{}
	for _, c := range r.Baseline.Cases {
		earlier[c.Input.ID] = c
	}
	changes := []Change{}
	for _, now := range r.Run.Cases {
		id := now.Input.ID
		was, known := earlier[id]
		delete(earlier, id)
		if !known {
			changes = append(changes, Change{id, "added", "", now.Status})
			continue
		}
		if was.Status != now.Status {
			changes = append(changes, Change{id, statusChange(was.Status, now.Status), was.Status, now.Status})
		}
		if was.Correctness != now.Correctness {
			changes = append(changes, Change{id, "correctness", was.Correctness, now.Correctness})
		}
	}
	missing := "gone"
	if len(r.Run.Cases) < r.Run.Planned {
		missing = "not run"
	}
	for _, was := range r.Baseline.Cases {
		if _, left := earlier[was.Input.ID]; left {
			changes = append(changes, Change{was.Input.ID, missing, was.Status, ""})
		}
	}
	return changes
}

func statusChange(was, now outcome.Status) string {
	switch outcome.Pass {
	case was:
		return "newly failing"
	case now:
		return "newly passing"
	default:
		return "still failing"
	}
}

// JSON writes the run's fields, its summary and its changes.
func (r Report) JSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		outcome.Run
		Summary Summary  `json:"summary"`
		Changes []Change `json:"changes,omitzero"`
	}{r.Run, Summarise(r.Run), r.changes()})
}

// Read loads a JSON report, in UTF-8 or, as PowerShell redirects it, UTF-16.
func Read(path string) (run outcome.Run, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return run, fmt.Errorf("reading the report: %w", err)
	}
	data = textfile.Decode(data)
	var head struct {
		Format  int  `json:"format"`
		Planned *int `json:"planned"`
	}
	err = json.NewDecoder(bytes.NewReader(data)).Decode(&head)
	switch {
	case err != nil:
		return run, fmt.Errorf("%s is not a JSON report of plumbline eval: %w", path, err)
	case head.Format > outcome.Format:
		return run, fmt.Errorf("%s has format %d, newer than this version's %d: upgrade plumbline", path, head.Format, outcome.Format)
	case head.Format < 1 || head.Planned == nil:
		return run, fmt.Errorf("%s is not a report: write one with plumbline eval SUITE --out FILE", path)
	}
	if err := json.Unmarshal(data, &run); err != nil {
		return run, fmt.Errorf("%s is a damaged report: %w", path, err)
	}
	return run, nil
}
