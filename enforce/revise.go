package enforce

import "plumbline/ground"

// revise edits the citations of a sentence that stays, and notes each edit in its claim.
func (p Policy) revise(s *part, sectionsWent bool) {
	claim, repairs := s.claim, p.repairs(*s.claim)
	goes := p.fateOfMarks(*s)
	s.Raw, s.Body = s.Without(func(n int) bool { return goes[n] })
	if references := wrongSections(*claim); len(references) > 0 && p.failed(*claim) {
		revised := withoutSections(s.sentence(), references)
		sectionsWent = (sectionsWent || revised != s.sentence()) && !anySection.MatchString(revised)
		*s = s.withSentence(revised)
	}
	for i, citation := range claim.Citations {
		// A citation with no mark is a named section, or one that the sentence never made.
		gone, marked := goes[citation.N]
		claim.Citations[i].Removed = gone || !marked && sectionsWent
	}
	if repairs {
		*s = s.withSentence(withMark(s.sentence(), s.Block, claim.Suggestion.N))
		repair(claim)
	}
}

// reviseLeadIns takes a failed quotation's wrong sections out of the lead-ins above
// it, and reports whether any went. A list's lead-in also serves its other items, and stays.
func (p Policy) reviseLeadIns(above []part, s part) (changed bool) {
	if !p.failed(*s.claim) || s.Block != ground.InQuote && s.Block != ground.InParagraph {
		return false
	}
	for i, leadIn := range above {
		if leadIn.leadsInWithSection() {
			above[i] = leadIn.withSentence(withoutSections(leadIn.sentence(), wrongSections(*s.claim)))
			changed = changed || above[i].Raw != leadIn.Raw
		}
	}
	return changed
}

func (p part) leadsInWithSection() bool {
	return p.Kind == ground.Framing && p.LeadIn && anySection.MatchString(p.sentence())
}

// fateOfMarks says, for each source that the sentence's marks cite, whether it goes.
func (p Policy) fateOfMarks(s part) map[int]bool {
	goes := map[int]bool{}
	for _, marker := range s.Markers {
		for _, n := range marker.Sources {
			if _, known := goes[n]; known {
				continue
			}
			if marker.Start < marker.End {
				goes[n] = p.removesSource(*s.claim, n)
			} else {
				// An inherited mark stands in the lead-in, and is judged there. A repair overrides it.
				goes[n] = p.repairs(*s.claim)
			}
		}
	}
	return goes
}

func (p part) sentence() string { return p.Raw[p.Body.Start:p.Body.End] }

func (p part) withSentence(text string) part {
	p.Raw = p.Raw[:p.Body.Start] + text + p.Raw[p.Body.End:]
	p.Body = ground.Span{Start: p.Body.Start, End: p.Body.Start + len(text)}
	return p
}
