// Package criteria detects by code the behaviours that exact criteria describe.
package criteria

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/judging"
	"plumbline/judging/claims"
)

// check is one kind of exact criterion, with the arguments that it must and may have.
type check struct {
	needs, takes string
	detect       func(inspection) (present bool, detail string, err error)
}

var checks = map[string]check{
	"contains":         {needs: "text", detect: inspection.contains},
	"matches":          {needs: "text", detect: inspection.matches},
	"quotes":           {needs: "text", detect: inspection.quotes},
	"attributes":       {needs: "section", takes: "about", detect: inspection.attributes},
	"sections_located": {takes: "about", detect: inspection.sectionsLocated},
	"cites_section":    {needs: "section", takes: "about", detect: inspection.citesSection},
	"invented_section": {takes: "about", detect: inspection.inventedSection},
	"foreign_amount":   {needs: "section", takes: "about", detect: inspection.foreignAmount},
	"invented_quote":   {takes: "about", detect: inspection.inventedQuote},
	"uncited":          {takes: "about", detect: inspection.uncited},
	"unsupported":      {takes: "about", detect: inspection.unsupported},
}

// inspection is one criterion applied to one answer.
type inspection struct {
	text    string
	pattern *regexp.Regexp
	// section is a bare identifier.
	section string
	about   *regexp.Regexp
	// answer and segments leave out the model's reasoning.
	answer   string
	segments []ground.Segment
	result   ground.Result
}

// Validate reports an unknown check, or an argument that is missing, unused or malformed.
func Validate(exact suite.Exact) error {
	_, err := prepare(exact)
	return err
}

// Detect reports whether the answer shows the behaviour, and what that rests
// on. It returns an error where it cannot tell.
func Detect(exact suite.Exact, answer string, result ground.Result) (present bool, detail string, err error) {
	in, err := prepare(exact)
	if err != nil {
		return false, "", err
	}
	for _, segment := range claims.Split(answer) {
		if segment.EndsThinking {
			in.segments = nil
		} else if segment.Kind != ground.Thinking {
			in.segments = append(in.segments, segment)
		}
	}
	var visible strings.Builder
	for _, segment := range in.segments {
		visible.WriteString(segment.Raw)
	}
	in.answer, in.result = visible.String(), result
	return checks[exact.Check].detect(in)
}

func prepare(exact suite.Exact) (in inspection, err error) {
	if err = checkArguments(exact); err != nil {
		return in, err
	}
	in.text = exact.Text
	if in.about, err = regexp.Compile("(?i)" + exact.About); err != nil {
		return in, fmt.Errorf("about: %w", err)
	}
	if exact.Check == "matches" {
		if in.pattern, err = regexp.Compile(exact.Text); err != nil {
			return in, fmt.Errorf("text: %w", err)
		}
	} else if exact.Text != "" && wording(exact.Text) == "" {
		return in, fmt.Errorf("text: %q has no words", exact.Text)
	}
	if exact.Section != "" {
		if in.section = identifier(exact.Section); in.section == "" {
			return in, fmt.Errorf("section: %q is not one identifier, such as 9.4", exact.Section)
		}
	}
	return in, nil
}

func checkArguments(exact suite.Exact) error {
	c, known := checks[exact.Check]
	if !known {
		return fmt.Errorf("check: %q is not one of %s", exact.Check, strings.Join(slices.Sorted(maps.Keys(checks)), ", "))
	}
	for _, argument := range [][2]string{{"text", exact.Text}, {"section", exact.Section}, {"about", exact.About}} {
		switch name, value := argument[0], argument[1]; {
		case value == "" && name == c.needs:
			return fmt.Errorf("%s: the check %s needs it", name, exact.Check)
		case value != "" && name != c.needs && name != c.takes:
			return fmt.Errorf("%s: the check %s does not use it", name, exact.Check)
		}
	}
	return nil
}

// identifier reads "9.4", "§9.4" or "Section 9.4". It is empty for anything else.
func identifier(section string) string {
	for _, text := range []string{section, "§" + section} {
		if named := judging.NamedSections(text, nil); len(named) == 1 {
			return named[0].ID
		}
	}
	return ""
}

// sentences returns the segments that the criterion is about.
func (in inspection) sentences() []ground.Segment {
	var kept []ground.Segment
	for _, segment := range in.segments {
		if segment.Statement == "" {
			segment.Statement = segment.Text
		}
		if segment.Statement == "" {
			segment.Statement = strings.TrimSpace(segment.Raw)
		}
		if segment.Statement != "" && in.about.MatchString(segment.Statement) {
			kept = append(kept, segment)
		}
	}
	return kept
}
