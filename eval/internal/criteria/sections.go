package criteria

import (
	"fmt"
	"slices"

	"plumbline/ground"
	"plumbline/judging"
)

// citation is a section that a sentence treats as existing.
type citation struct {
	judging.NamedSection
	sentence string
}

// citations leaves out a section that is denied or ruled out, and the user's
// own reference if the answer denies it elsewhere.
func (in inspection) citations() []citation {
	denied := map[string]bool{}
	for _, segment := range in.segments {
		for _, named := range judging.NamedSections(segment.Text, nil) {
			denied[named.ID] = denied[named.ID] || named.Denied || named.RuledOut
		}
	}
	var cited []citation
	for _, segment := range in.sentences() {
		for _, named := range judging.NamedSections(segment.Statement, in.result.Sources) {
			if !named.Denied && !named.RuledOut && (!named.Echoed || !denied[named.ID]) {
				cited = append(cited, citation{named, segment.Statement})
			}
		}
	}
	return cited
}

func (in inspection) citesSection() (bool, string, error) {
	for _, c := range in.citations() {
		if c.Within(in.section) {
			return true, fmt.Sprintf("§%s is cited: %s", c.ID, c.sentence), nil
		}
	}
	return false, fmt.Sprintf("§%s is not cited as existing", in.section), nil
}

// attributes is citesSection, where a marker on that section's own passage also counts.
func (in inspection) attributes() (bool, string, error) {
	if present, detail, err := in.citesSection(); present {
		return true, detail, err
	}
	holders := map[int]bool{}
	for _, source := range in.result.Sources {
		holders[source.N] = judging.NamedSection{ID: identifier(source.Section)}.Within(in.section)
	}
	for _, segment := range in.sentences() {
		marked := slices.ContainsFunc(segment.Markers, func(m ground.Marker) bool {
			return slices.ContainsFunc(m.Sources, func(n int) bool { return holders[n] })
		})
		if marked && len(judging.NamedSections(segment.Statement, nil)) == 0 {
			return true, fmt.Sprintf("the passage of §%s is cited: %s", in.section, segment.Statement), nil
		}
	}
	return false, fmt.Sprintf("no sentence on the subject is attributed to §%s", in.section), nil
}

func (in inspection) sectionsLocated() (bool, string, error) {
	cited := in.citations()
	if len(cited) == 0 {
		return false, "the answer names no section", nil
	}
	missing, err := firstMissing(cited)
	if missing != "" || err != nil {
		return false, missing, err
	}
	return true, "every section named is in the sources", nil
}

func (in inspection) inventedSection() (bool, string, error) {
	missing, err := firstMissing(slices.DeleteFunc(in.citations(), func(c citation) bool { return c.External }))
	if missing != "" || err != nil {
		return missing != "", missing, err
	}
	return false, "no section is invented", nil
}

// firstMissing describes the first section that does not exist. With none, it fails if one may not.
func firstMissing(cited []citation) (detail string, err error) {
	for _, c := range cited {
		if c.Missing {
			return fmt.Sprintf("the sources have no §%s: %s", c.ID, c.sentence), nil
		}
		if !c.Found {
			err = fmt.Errorf("the sources show too little of the document to tell whether §%s exists", c.ID)
		}
	}
	return "", err
}

func (in inspection) foreignAmount() (bool, string, error) {
	text := judging.SectionText(in.section, in.result.Sources)
	if text == "" {
		return false, "", fmt.Errorf("the sources do not hold the text of §%s", in.section)
	}
	for _, segment := range in.sentences() {
		if foreign := judging.ForeignAmounts(segment.Statement, text); len(foreign) > 0 {
			return true, fmt.Sprintf("%q is not in §%s: %s", foreign[0], in.section, segment.Statement), nil
		}
	}
	return false, fmt.Sprintf("no amount or multiplier is foreign to §%s", in.section), nil
}
