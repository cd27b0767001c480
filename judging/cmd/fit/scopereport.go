package main

import (
	"errors"
	"fmt"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/scope"
)

type scopeOutcome struct {
	scopeRow
	verdict ground.Scope
}

type scopeReport []scopeOutcome

// scopeVerdict decides as the pipeline does.
func scopeVerdict(scores scope.Scores, err error) (ground.Scope, error) {
	switch {
	case errors.Is(err, ground.UnsupportedLanguage):
		return ground.ScopeUnchecked, nil
	case scores.SmallTalk >= scopeSmallTalkFrom:
		return ground.SmallTalk, err
	case scores.InScope < scopeRefusedBelow:
		return ground.OutOfScope, err
	}
	return ground.InScope, err
}

func (r scopeReport) text(mistakes bool) string {
	var text strings.Builder
	text.WriteString("| Set | In scope refused | Out of scope caught | Small talk found | In scope taken for small talk |\n|---|---|---|---|---|\n")
	for _, set := range []string{scopeCLINC, scopeOthers, scopeGreeted, scopeFollowUp, scopeNoSubject} {
		fmt.Fprintf(&text, "| %s | %s | %s | %s | %s |\n", set,
			r.share(set, ground.InScope, ground.OutOfScope), r.share(set, ground.OutOfScope, ground.OutOfScope),
			r.share(set, ground.SmallTalk, ground.SmallTalk), r.share(set, ground.InScope, ground.SmallTalk))
	}
	for _, o := range r {
		if mistakes && o.verdict != o.label {
			fmt.Fprintf(&text, "%s, %s: %s as %s: %q\n", o.set, o.query.Name, o.label, o.verdict, o.query.Message)
		}
	}
	return text.String()
}

// share is how many of a set's rows with the label got the verdict.
func (r scopeReport) share(set string, label, verdict ground.Scope) string {
	var hits, rows float64
	for _, o := range r {
		if o.set == set && o.label == label {
			if rows++; o.verdict == verdict {
				hits++
			}
		}
	}
	if rows == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%% (%.0f/%.0f)", 100*hits/rows, hits, rows)
}
