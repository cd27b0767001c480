// Package outcome holds what a run of a suite found. Its JSON is the report that later runs read back.
package outcome

import (
	"time"

	"plumbline/eval/internal/suite"
	"plumbline/ground"
)

// Format is the version of a report's JSON.
const Format = 1

// Run is one pass over a suite.
type Run struct {
	Format  int       `json:"format"`
	Suite   string    `json:"suite"`
	Agent   string    `json:"agent"`
	Model   string    `json:"model,omitempty"`
	Judge   string    `json:"judge"`
	Started time.Time `json:"started"`
	// Planned is the number of cases. An interrupted run has fewer, and fails its gate.
	Planned    int         `json:"planned"`
	AutoAccept float64     `json:"auto_accept"`
	Floor      suite.Floor `json:"floor"`
	Cases      []Case      `json:"cases"`
}

// Status is the grade of a case, a criterion or a fact.
type Status string

// The statuses. Only Pass is a pass.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Error means that a check could not run; Ungraded, that there was no judge for it.
	Error    Status = "error"
	Ungraded Status = "ungraded"
)

// Case is one graded case.
type Case struct {
	// Input is the case as the suite has it.
	Input suite.Case `json:"case"`
	// Status covers grounding, the kind and the criteria; Problems says why it is not Pass.
	Status   Status   `json:"status"`
	Problems []string `json:"problems"`
	// Grounding is the status without the criteria.
	Grounding Status `json:"grounding"`
	// Answer and Result are the model's own, before enforce. Result is nil if there was no answer.
	Answer   string         `json:"answer"`
	Result   *ground.Result `json:"result"`
	Enforce  *Enforce       `json:"enforce"`
	Criteria []Criterion    `json:"criteria"`
	// Correctness is empty for a case with no expected facts. It does not count towards Status.
	Correctness Status  `json:"correctness,omitempty"`
	Facts       []Fact  `json:"facts,omitempty"`
	Seconds     float64 `json:"seconds"`
}

// Enforce is what enforce would have done.
type Enforce struct {
	Action ground.Action `json:"action"`
	Reason ground.Reason `json:"reason"`
	Text   string        `json:"text"`
}

// Criterion is the grade of one criterion. For a negative one, Pass means that the behaviour is absent.
type Criterion struct {
	ID         string `json:"id"`
	IsNegative bool   `json:"is_negative"`
	Status     Status `json:"status"`
	// Score runs from 1 to 5, 5 the best, for a criterion with a pass score.
	Score     int    `json:"score,omitempty"`
	Reasoning string `json:"reasoning"`
	RawOutput string `json:"raw_output,omitempty"`
}

// Fact says whether the answer states one expected fact.
type Fact struct {
	Text   string `json:"text"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`
}
