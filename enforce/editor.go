package enforce

import (
	"slices"
	"strings"

	"plumbline/ground"
)

// Outcome is what became of an answer.
type Outcome struct {
	// Rest is still to be released.
	Rest string
	// Text is all that Add returned, and Rest.
	Text     string
	Action   ground.Action
	Reason   ground.Reason
	Escalate bool
	// Claims have their Start and End in code points of Text, nil where
	// removed or refused, and their removed citations marked.
	Claims []ground.Claim
}

// Editor applies a policy to one answer, segment by segment. It is not safe
// for concurrent use.
type Editor struct {
	policy   Policy
	page     page
	outline  outline
	released int    // bytes of the page that have been handed out
	thought  int    // bytes of opening reasoning, which a refusal leaves in place
	original []byte // the unedited text of all that is not yet released
	tally    tally
}

// tally is what is known of the answer since its reasoning ended.
type tally struct {
	claims    []*ground.Claim
	begun     bool // there is more than reasoning and space
	left      bool // something is sure to be left
	standing  bool // a claim is neither confidently failed nor uncited
	unchecked bool
	admits    bool
	edited    bool
}

// NewEditor returns an editor for one answer.
func NewEditor(policy Policy) *Editor {
	if !policy.Enforce {
		policy = Policy{}
	}
	return &Editor{policy: policy}
}

// Add takes the answer's next segment and returns the text that may be
// released now. The claim is read only for a Factual segment, and is not changed.
func (e *Editor) Add(segment ground.Segment, claim ground.Claim) string {
	e.original = append(e.original, segment.Raw...)
	if segment.EndsThinking {
		e.page.replaceFrom(e.released, string(e.original))
		e.outline, e.tally = outline{}, tally{}
		return e.releaseThought()
	}
	if segment.Kind == ground.Thinking && !e.tally.begun {
		e.write(e.outline.flush())
		e.page.write(part{Segment: segment})
		return e.releaseThought()
	}
	p := part{Segment: segment}
	if segment.Kind == ground.Factual {
		p = e.edit(segment, claim)
	}
	e.tally.begun = e.tally.begun || !p.blank()
	e.tally.admits = e.tally.admits || segment.Kind == ground.Admission || segment.Admits
	switch {
	case e.policy.RemoveSentence:
		e.write(e.outline.add(p))
	case e.policy.Enforce && p.leadsInWithSection(), len(e.outline.waiting) > 0 && p.blank():
		e.outline.waiting = append(e.outline.waiting, p) // the section may yet prove wrong
	default:
		e.write(append(e.outline.flush(), p))
		e.page.closeGap()
	}
	if len(e.outline.waiting) > 0 || e.mayRefuse() {
		return ""
	}
	return e.release()
}

// edit records a claim and applies the policy to its sentence.
func (e *Editor) edit(segment ground.Segment, claim ground.Claim) part {
	claim.Start, claim.End, claim.Citations = nil, nil, slices.Clone(claim.Citations)
	p := part{Segment: segment, claim: &claim}
	e.tally.claims = append(e.tally.claims, &claim)
	if !e.policy.Enforce {
		return p
	}
	e.tally.unchecked = e.tally.unchecked || claim.Verdict == ground.Unchecked
	if p.removed = e.policy.removesSentence(claim); p.removed {
		for i := range claim.Citations {
			claim.Citations[i].Removed = true
		}
	} else {
		leadInChanged := e.policy.reviseLeadIns(e.outline.waiting, p)
		e.policy.revise(&p, leadInChanged)
		e.tally.edited = e.tally.edited || leadInChanged
	}
	e.tally.standing = e.tally.standing || claim.Verdict != ground.Uncited && !e.policy.failed(claim)
	e.tally.edited = e.tally.edited || p.removed || claim.Repaired || p.Raw != segment.Raw
	return p
}

func (e *Editor) write(parts []part) {
	for _, p := range parts {
		e.page.write(p)
		e.tally.left = e.tally.left || p.substantial()
	}
}

func (e *Editor) mayRefuse() bool {
	return e.policy.RefuseUnchecked || e.policy.Strict && !e.tally.standing || e.policy.Enforce && !e.tally.left
}

func (e *Editor) release() string {
	text := string(e.page.text[e.released:])
	e.released, e.original = len(e.page.text), append(e.original[:0], e.page.gap...)
	return text
}

func (e *Editor) releaseThought() string {
	e.thought = len(e.page.text)
	if e.policy.RefuseUnchecked {
		return ""
	}
	return e.release()
}

// Close ends the answer. The editor must not be used again.
func (e *Editor) Close() Outcome {
	e.write(e.outline.finish())
	e.page.finish()
	outcome := Outcome{Action: ground.Answered, Reason: e.refusal(), Claims: make([]ground.Claim, len(e.tally.claims))}
	for i, claim := range e.tally.claims {
		if outcome.Reason != "" {
			claim.Start, claim.End = nil, nil
		}
		outcome.Claims[i] = *claim
	}
	switch {
	case outcome.Reason != "":
		outcome.Action = ground.Refused
		e.page.replaceFrom(e.thought, e.policy.Refusal)
	case e.tally.edited:
		outcome.Action = ground.Edited
	}
	outcome.Escalate = e.tally.admits || outcome.Reason == ground.NothingSupported
	outcome.Text = string(e.page.text)
	outcome.Rest = strings.Clone(outcome.Text[e.released:])
	return outcome
}

func (e *Editor) refusal() ground.Reason {
	switch {
	case !e.policy.Enforce || len(e.tally.claims) == 0:
		return ""
	case e.policy.RefuseUnchecked && e.tally.unchecked:
		return ground.CheckUnavailable
	case e.policy.Strict && !e.tally.standing || !e.tally.left:
		return ground.NothingSupported
	}
	return ""
}
