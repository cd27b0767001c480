package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// problems gathers every fault of one file, so that one run reports them all.
type problems struct {
	file string
	// lines maps a dotted path, such as "agents.help.model", to its line.
	lines map[string]int
	found []problem
}

type problem struct {
	line int
	text string
}

// add reports a fault at path, or at the nearest enclosing key that the file has.
func (p *problems) add(path, format string, args ...any) {
	known := path
	for p.lines[known] == 0 && known != "" {
		known = known[:max(strings.LastIndexAny(known, ".["), 0)]
	}
	text := fmt.Sprintf(format, args...)
	if path != "" {
		text = path + ": " + text
	}
	p.found = append(p.found, problem{p.lines[known], text})
}

func (p *problems) err() error {
	slices.SortStableFunc(p.found, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	errs := make([]error, len(p.found))
	for i, found := range p.found {
		if found.line == 0 {
			errs[i] = errors.New(found.text)
		} else {
			errs[i] = fmt.Errorf("%s:%d: %s", p.file, found.line, found.text)
		}
	}
	return errors.Join(errs...)
}

// suggest names the known word nearest to a wrong one, or else lists them all.
func suggest(wrong string, known []string) string {
	if len(known) == 0 {
		return "none is defined"
	}
	wrong = strings.ToLower(wrong)
	nearest := slices.MinFunc(known, func(a, b string) int {
		return cmp.Compare(levenshtein.Distance(wrong, a, nil), levenshtein.Distance(wrong, b, nil))
	})
	if levenshtein.Distance(wrong, nearest, nil) <= max(2, len(wrong)/3) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of: " + strings.Join(known, ", ")
}
