package judging

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/exact/hedges"
	"plumbline/judging/internal/exact/numbers"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/exact/sections"
	"plumbline/judging/internal/figures"
)

// doubted is the most support that a claim with a finding can have.
const doubted = ground.SupportedFrom - 0.01

// inquiry is the check of one claim.
type inquiry struct {
	*Review
	segment ground.Segment
	// evidence holds the sources that the claim cites, by marker or by section.
	// If pooled is set it cites none and need not, and evidence holds them all.
	evidence []ground.Passage
	pooled   bool
	// unknown holds the cited numbers that name no source.
	unknown  []int
	sections sections.Resolution
	// statement is what the judge reads.
	statement string
	// figures are those of the segment's statement, once run has begun.
	figures       []figures.Figure
	budget, spent int
}

func (r *Review) inquiry(segment ground.Segment) *inquiry {
	q := &inquiry{Review: r, segment: segment}
	seen := map[int]bool{}
	for _, marker := range segment.Markers {
		for _, n := range marker.Sources {
			if source, known := r.sources[n]; !seen[n] && known {
				q.evidence = append(q.evidence, source)
			} else if !seen[n] {
				q.unknown = append(q.unknown, n)
			}
			seen[n] = true
		}
	}
	q.sections = sections.Resolve(segment.Statement, q.evidence, r.brief.Sources)
	q.evidence = append(q.evidence, q.sections.Cited...)
	if q.pooled = len(seen) == 0 && len(q.evidence) == 0 && r.brief.CitationsOptional; q.pooled {
		q.evidence = r.brief.Sources
	}
	if q.sections.Named && len(q.sections.Findings) == 0 {
		q.sections.Findings = sections.Redirected(segment.Statement, q.evidence)
	}
	q.statement = withoutFrames(cmp.Or(q.sections.Statement, segment.Statement), q.evidence)
	return q
}

// mostPairs counts a pair for each cited source and one for them together, or
// two for the pool; and one each for the user's own words and for a suggestion.
func (q *inquiry) mostPairs() int {
	pairs := len(q.evidence)
	switch {
	case q.pooled:
		pairs = 2
	case pairs > 1:
		pairs++
	}
	if !q.pooled && len(q.evidence) < len(q.sources) {
		pairs++
	}
	if q.testimony.Text != "" {
		pairs++
	}
	return pairs
}

// abandon returns the claim with no check made.
func (q *inquiry) abandon(reason ground.Failure) ground.Claim {
	claim := ground.Claim{Text: q.segment.Text, Reason: reason, Citations: []ground.Citation{}, Findings: []ground.Finding{}}
	if len(q.segment.Markers) == 0 && len(q.evidence) == 0 {
		claim.Verdict, claim.Reason = ground.Uncited, ""
	}
	for _, source := range q.evidence {
		if !q.pooled {
			claim.Citations = append(claim.Citations, ground.Citation{N: source.N})
		}
	}
	return claim
}

func (q *inquiry) run(ctx context.Context) ground.Claim {
	// Exact checks are quick, but thousands of claims against long sources are not.
	if err := context.Cause(ctx); err != nil {
		return q.abandon(ground.FailureOf(err))
	}
	claim := ground.Claim{Text: q.segment.Text, Citations: []ground.Citation{}, Findings: []ground.Finding{}}
	q.figures = figures.Find(q.segment.Statement)
	q.weigh(ctx, &claim)
	q.excuseTruncation(&claim)
	q.hearUser(ctx, &claim)
	for _, n := range q.unknown {
		claim.Citations = append(claim.Citations, ground.Citation{N: n, Relation: ground.SaysNothing, Support: new(0.0)})
		claim.Findings = append(claim.Findings,
			ground.Finding{Kind: ground.UnknownSource, Claim: fmt.Sprintf("[%d]", n), Source: "no source has this number"})
	}
	q.suggest(ctx, &claim)
	return claim
}

// weigh gives the verdict on the claim's own evidence. Code goes first: what it
// finds needs no judge, and stands when the judge is down.
func (q *inquiry) weigh(ctx context.Context, claim *ground.Claim) {
	decisive := slices.Concat(q.sections.Findings, q.exact(q.evidence), q.onlySuperseded())
	switch {
	case len(decisive) > 0:
		q.fail(claim, decisive)
	case q.sections.Denial && q.knowsOutline():
		settle(claim, 1, nil)
	case q.sections.Denial, q.sections.Unseen && len(q.evidence) == 0:
		settle(claim, 0, ground.SectionNotInSources)
	case len(q.evidence) == 0 && len(q.unknown) > 0:
		settle(claim, 0, nil)
	case len(q.evidence) == 0:
		claim.Verdict = ground.Uncited
	default:
		if q.pooled {
			q.judgePooled(ctx, claim)
		} else {
			q.judgeCited(ctx, claim)
		}
		q.doubt(claim, q.footing(claim))
		q.doubt(claim, hedges.Check(q.segment.Statement, q.figures, q.evidence))
	}
}

// exact returns the figures and quotations of the claim that the passages do not bear out.
func (q *inquiry) exact(passages []ground.Passage) []ground.Finding {
	if len(passages) == 0 {
		return nil
	}
	return numbersAndQuotes(q.asked, q.segment.Statement, q.figures, passages...)
}

func numbersAndQuotes(asked, statement string, found []figures.Figure, passages ...ground.Passage) []ground.Finding {
	return append(numbers.Check(asked, statement, found, passages), quotes.Check(asked, statement, passages)...)
}

// knowsOutline reports whether the sources would show a section that the claim
// denies: they do if citing it would be found out.
func (q *inquiry) knowsOutline() bool {
	return !slices.ContainsFunc(sections.Find(q.segment.Statement), func(denied sections.Reference) bool {
		return len(sections.Resolve("See §"+denied.ID+".", nil, q.brief.Sources).Findings) == 0
	})
}

// fail settles a claim on decisive findings.
func (q *inquiry) fail(claim *ground.Claim, findings []ground.Finding) {
	settle(claim, 0, nil)
	claim.Findings, claim.Citations = append(claim.Findings, findings...), []ground.Citation{}
	for _, source := range q.evidence {
		citation := ground.Citation{N: source.N, Relation: ground.SaysNothing, Support: new(0.0)}
		for _, finding := range slices.Backward(findings) {
			if finding.N == source.N && finding.Evidence != "" {
				citation.Evidence = finding.Evidence
				if finding.Kind == ground.NumberMismatch && finding.Source != "" {
					citation.Relation = ground.Contradicts
				}
			}
		}
		if !q.pooled || citation.Evidence != "" {
			claim.Citations = append(claim.Citations, citation)
		}
	}
}

// doubt adds findings to a judged claim.
func (q *inquiry) doubt(claim *ground.Claim, findings []ground.Finding) {
	switch {
	case len(findings) == 0:
	case findings[0].Kind.Decisive():
		q.fail(claim, findings)
	default:
		support := doubted
		if claim.Support != nil {
			support = min(support, *claim.Support)
		}
		settle(claim, support, nil)
		claim.Findings = append(claim.Findings, findings...)
	}
}

// excuseTruncation takes back what failed against evidence that had been cut
// short: the rest of it might have supported the claim.
func (q *inquiry) excuseTruncation(claim *ground.Claim) {
	for i, citation := range claim.Citations {
		if q.sources[citation.N].Truncated && citation.Relation != ground.Supports {
			claim.Citations[i] = ground.Citation{N: citation.N, Evidence: citation.Evidence, RawOutput: citation.RawOutput}
		}
	}
	cut := slices.ContainsFunc(q.evidence, func(p ground.Passage) bool { return p.Truncated })
	standsAnyway := slices.ContainsFunc(claim.Findings, func(f ground.Finding) bool {
		return f.Kind == ground.SupersededSource || f.Kind == ground.ProvenanceUpgraded
	})
	if cut && claim.Verdict == ground.NotSupported && !standsAnyway {
		settle(claim, 0, ground.EvidenceTruncated)
		claim.Findings = []ground.Finding{}
	}
}

// settle gives the verdict. One supporting source is enough, whatever became
// of the others; but a claim fails only if every judgment came back.
func settle(claim *ground.Claim, best float64, err error) {
	claim.Support, claim.Reason = &best, ""
	switch {
	case best >= ground.SupportedFrom:
		claim.Verdict = ground.Supported
	case err != nil:
		claim.Verdict, claim.Support, claim.Reason = ground.Unchecked, nil, ground.FailureOf(err)
	default:
		claim.Verdict = ground.NotSupported
	}
}
