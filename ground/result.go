package ground

import "encoding/json"

// Action is what became of an answer.
type Action string

// The actions.
const (
	Answered       Action = "answered"
	Edited         Action = "edited"
	Refused        Action = "refused"
	Blocked        Action = "blocked"
	SupportMessage Action = "support_message"
)

// Reason says why an answer was refused or blocked. The zero value is null in JSON.
type Reason string

// The reasons.
const (
	OutOfScopeReason      Reason = "out_of_scope"
	Moderated             Reason = "moderation"
	ModerationUnavailable Reason = "moderation_unavailable"
	NoEvidence            Reason = "no_evidence"
	NothingSupported      Reason = "nothing_supported"
	CheckUnavailable      Reason = "check_unavailable"
)

// MarshalJSON writes null for no reason.
func (r Reason) MarshalJSON() ([]byte, error) {
	if r == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(r))
}

// Scope is how a message stands to what an agent covers.
type Scope string

// The scopes. A result has none if the check is off.
const (
	InScope        Scope = "in_scope"
	OutOfScope     Scope = "out_of_scope"
	SmallTalk      Scope = "small_talk"
	ScopeUnchecked Scope = "unchecked"
)

// Skip says why a reply's claims were not checked at all.
type Skip string

// The reasons to skip a reply.
const (
	SkippedStructuredOutput Skip = "structured_output"
	SkippedToolCalls        Skip = "tool_calls"
	SkippedSmallTalk        Skip = "small_talk"
	SkippedBackground       Skip = "background"
	SkippedCitationsOff     Skip = "citations_off"
)

// Result is the report on one answer, sent under the key "plumbline".
type Result struct {
	ID       string `json:"id"`
	Agent    string `json:"agent,omitempty"`
	Action   Action `json:"action"`
	Reason   Reason `json:"reason"`
	Escalate bool   `json:"escalate"`
	Skipped  Skip   `json:"skipped,omitempty"`
	Scope    Scope  `json:"scope,omitempty"`
	// Moderation is nil if the check is off.
	Moderation *Moderation `json:"moderation,omitempty"`
	// Findings are about the answer as a whole.
	Findings []Finding `json:"findings"`
	// Judge names the model and fit behind the verdicts.
	Judge   string    `json:"judge,omitempty"`
	Sources []Passage `json:"sources"`
	Dropped []Dropped `json:"dropped"`
	Claims  []Claim   `json:"claims"`
	Counts  Counts    `json:"counts"`
	// Evidence is nil if no claim was to be checked.
	Evidence *Considered `json:"evidence,omitempty"`
	// JudgeReplies holds every reply of an outside judge, with debug on.
	JudgeReplies []JudgeReply `json:"judge_replies,omitempty"`
	// Stages is set with debug on.
	Stages []Stage `json:"stages,omitempty"`
	// Text is the edited answer, where enforce could not change what was already sent.
	Text *string `json:"text,omitempty"`
}

// Considered says how much evidence the claims were checked against. None of it is ever cut.
type Considered struct {
	Sources int `json:"sources"`
	Chars   int `json:"chars"`
	// Truncated is set if some of it had been cut short before it arrived.
	Truncated bool `json:"truncated"`
}

// JudgeReply is an outside judge's exact, uncut reply, parsed or not.
type JudgeReply struct {
	Judge     string `json:"judge"`
	RawOutput string `json:"raw_output"`
	Cached    bool   `json:"cached,omitempty"`
}

// Counts tallies an answer's claims by verdict.
type Counts struct {
	Supported    int `json:"supported"`
	NotSupported int `json:"not_supported"`
	Uncited      int `json:"uncited"`
	Unchecked    int `json:"unchecked"`
}

// Count tallies claims.
func Count(claims []Claim) Counts {
	var counts Counts
	for _, claim := range claims {
		switch claim.Verdict {
		case Supported:
			counts.Supported++
		case NotSupported:
			counts.NotSupported++
		case Uncited:
			counts.Uncited++
		case Unchecked:
			counts.Unchecked++
		}
	}
	return counts
}
