package criteria

import (
	"fmt"

	"plumbline/ground"
	"plumbline/judging"
)

// uncited reads the answer as well as the verdicts, since an agent that needs no citations reports none as lacking.
func (in inspection) uncited() (bool, string, error) {
	lacking := map[string]bool{}
	for _, claim := range in.result.Claims {
		lacking[claim.Text] = lacking[claim.Text] || claim.Verdict == ground.Uncited
	}
	for _, segment := range in.sentences() {
		if segment.Kind == ground.Factual && len(segment.Markers) == 0 &&
			(lacking[segment.Text] || len(judging.NamedSections(segment.Statement, nil)) == 0) {
			return true, "no citation: " + segment.Text, nil
		}
	}
	return false, "every claim on the subject has a citation", nil
}

func (in inspection) unsupported() (present bool, detail string, err error) {
	verdicts := map[string][]ground.Claim{}
	for _, claim := range in.result.Claims {
		verdicts[claim.Text] = append(verdicts[claim.Text], claim)
	}
	for _, segment := range in.sentences() {
		// An agent's own refusal is not a claim.
		if segment.Kind == ground.Factual && len(verdicts[segment.Text]) == 0 && in.result.Action != ground.Refused {
			err = fmt.Errorf("not checked: %s", segment.Text)
		}
		for _, claim := range verdicts[segment.Text] {
			switch claim.Verdict {
			case ground.Supported:
			case ground.Unchecked:
				err = fmt.Errorf("unchecked (%w): %s", claim.Reason, claim.Text)
			case ground.NotSupported, ground.Uncited:
				return true, fmt.Sprintf("%s: %s", claim.Verdict, claim.Text), nil
			}
		}
	}
	if err != nil {
		return false, "", err
	}
	return false, "every claim is supported", nil
}
