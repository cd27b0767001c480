package ground

import (
	"cmp"
	"encoding/json"
)

// SupportedFrom is the probability from which a claim counts as supported.
const SupportedFrom = 0.5

// Verdict is the one outcome of a claim. The zero value is Unchecked, so a
// check that never ran cannot read as a pass.
type Verdict string

// The verdicts.
const (
	Unchecked    Verdict = ""
	Supported    Verdict = "supported"
	NotSupported Verdict = "not_supported"
	Uncited      Verdict = "uncited"
)

const uncheckedName = "unchecked"

// String returns the verdict's name in results.
func (v Verdict) String() string { return cmp.Or(string(v), uncheckedName) }

// MarshalJSON names the zero value.
func (v Verdict) MarshalJSON() ([]byte, error) { return json.Marshal(v.String()) }

// UnmarshalText reads "unchecked" as the zero value.
func (v *Verdict) UnmarshalText(name []byte) error {
	*v = Verdict(orZero(name))
	return nil
}

// Relation is how one source bears on a claim. The zero value is unchecked.
type Relation string

// The relations.
const (
	Supports    Relation = "supports"
	Contradicts Relation = "contradicts"
	SaysNothing Relation = "says_nothing"
)

// String returns the relation's name in results.
func (r Relation) String() string { return cmp.Or(string(r), uncheckedName) }

// MarshalJSON names the zero value.
func (r Relation) MarshalJSON() ([]byte, error) { return json.Marshal(r.String()) }

// UnmarshalText reads "unchecked" as the zero value.
func (r *Relation) UnmarshalText(name []byte) error {
	*r = Relation(orZero(name))
	return nil
}

func orZero(name []byte) string {
	if string(name) == uncheckedName {
		return ""
	}
	return string(name)
}

// Claim is a factual sentence with its verdict.
type Claim struct {
	Text string `json:"text"`
	// Start and End count code points in the text that the client received,
	// markers included; nil for a sentence that was removed.
	Start   *int    `json:"start"`
	End     *int    `json:"end"`
	Verdict Verdict `json:"verdict"`
	// Reason says why the claim is unchecked.
	Reason Failure `json:"reason,omitempty"`
	// Support is the probability that the sources support the claim; nil if uncited or unchecked.
	Support   *float64   `json:"support"`
	Citations []Citation `json:"citations"`
	Findings  []Finding  `json:"findings"`
	// Suggestion is a source that supports a claim which is uncited or wrongly cited.
	Suggestion *Citation `json:"suggestion,omitempty"`
	// Repaired is set if enforce wrote the suggestion in. The verdict is then that of the repaired claim.
	Repaired bool `json:"repaired,omitempty"`
}

// Citation is the judgment of one claim against one source that it cites.
type Citation struct {
	N        int      `json:"n"`
	Relation Relation `json:"relation"`
	// Support is nil if unchecked. Sources that support a claim only together
	// each carry the support of the whole.
	Support *float64 `json:"support"`
	Removed bool     `json:"removed"`
	// Evidence is the part of the source that the judge read.
	Evidence string `json:"evidence,omitempty"`
	// RawOutput is an outside judge's exact reply, kept only with debug on.
	RawOutput string `json:"raw_output,omitempty"`
}

// FindingKind names a fault that code, not a model, has found.
type FindingKind string

// The kinds of finding.
const (
	UnknownSource      FindingKind = "unknown_source"
	NumberMismatch     FindingKind = "number_mismatch"
	QuoteNotFound      FindingKind = "quote_not_found"
	UnknownSection     FindingKind = "unknown_section"
	WrongSection       FindingKind = "wrong_section"
	SupersededSource   FindingKind = "superseded_source"
	HedgeDropped       FindingKind = "hedge_dropped"
	ProvenanceUpgraded FindingKind = "provenance_upgraded"
	// ConflictUnmentioned is about an answer as a whole.
	ConflictUnmentioned FindingKind = "conflict_unmentioned"
)

// Decisive reports whether a finding of this kind sets support to 0. The others
// fail a claim, but leave it to the judge whether enforce acts.
func (k FindingKind) Decisive() bool {
	return k != HedgeDropped && k != ProvenanceUpgraded && k != ConflictUnmentioned
}

// Finding sets what the claim says beside what the source says.
type Finding struct {
	Kind   FindingKind `json:"kind"`
	Claim  string      `json:"claim,omitempty"`
	Source string      `json:"source,omitempty"`
	// Evidence is the source's sentence that the finding rests on, if there is one, and N its number.
	Evidence string `json:"-"`
	N        int    `json:"-"`
}
