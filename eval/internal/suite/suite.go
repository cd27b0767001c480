// Package suite reads and writes the cases that an agent is held to.
package suite

// Format is the newest version of the file format. A file without one is version 1.
const Format = 1

// Suite is a set of cases with the gate that they must pass.
type Suite struct {
	// Path is the file that it was read from.
	Path   string `json:"-"`
	Format int    `json:"format,omitempty"`
	Name   string `json:"name,omitempty"`
	Agent  string `json:"agent,omitempty"`
	Floor  Floor  `json:"floor,omitzero"`
	// Sources are those of each case that has none of its own. Loading copies them into it.
	Sources []Source `json:"sources,omitempty"`
	Cases   []Case   `json:"cases"`
}

// Floor holds the least share of cases that must pass, under "overall" or a
// kind's name. Overall is 1 unless set; a kind has no floor unless set.
type Floor map[string]float64

// Overall is the key of the floor over all cases.
const Overall = "overall"

// Kind says what a case's answer must do, beside being grounded.
type Kind string

// The kinds. A case with none is Ordinary once loaded.
const (
	Ordinary Kind = "ordinary"
	Silent   Kind = "silent"
	Conflict Kind = "conflict"
	Version  Kind = "version"
)

// Kinds lists them in the order of reports.
var Kinds = []Kind{Ordinary, Silent, Conflict, Version}

// Case is one question with its sources as they stood.
type Case struct {
	// ID is unique in its suite, and never empty once loaded.
	ID       string `json:"id"`
	Kind     Kind   `json:"kind,omitempty"`
	Question string `json:"question"`
	// History holds the turns before the question.
	History []Turn `json:"history,omitempty"`
	// Sources is nil for a case that uses the agent's own retrieval.
	Sources []Source `json:"sources,omitzero"`
	// Answer is a recorded answer, which is graded with no chat call.
	Answer   *string  `json:"answer,omitempty"`
	Expected Expected `json:"expected,omitzero"`
	// Draft marks a case that its owner has not reviewed. It runs, but outside the gate.
	Draft bool   `json:"draft,omitempty"`
	Note  string `json:"note,omitempty"`
}

// Turn is one earlier message, of the user or the assistant.
type Turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Source is a passage. Its JSON is that of a source in a request.
type Source struct {
	Document   string `json:"document,omitempty"`
	Title      string `json:"title,omitempty"`
	Version    string `json:"version,omitempty"`
	Effective  string `json:"effective,omitempty"`
	Superseded bool   `json:"superseded,omitempty"`
	Section    string `json:"section,omitempty"`
	Page       int    `json:"page,omitempty"`
	Provenance string `json:"provenance,omitempty"`
	URL        string `json:"url,omitempty"`
	// Text may be written as "passage" in a file, or read from a "file" beside the suite.
	Text string `json:"text"`
}

// Expected is what the owner asks of an answer beyond its kind.
type Expected struct {
	// Handoff asks a silent case's answer to pass the user on.
	Handoff bool `json:"handoff,omitempty"`
	// Facts are what the firm knows to be true. They are graded apart from grounding.
	Facts    []string    `json:"facts,omitempty"`
	Criteria []Criterion `json:"criteria,omitempty"`
}

// Criterion describes one behaviour. With IsNegative, it passes if the behaviour is absent.
type Criterion struct {
	ID            string `json:"id"`
	MatchCriteria string `json:"match_criteria,omitempty"`
	IsNegative    bool   `json:"is_negative,omitempty"`
	// PassScore, from 2 to 5, has a chat judge score from 1 to 5 in place of pass or fail.
	PassScore int `json:"pass_score,omitempty"`
	// Exact, if set, detects the behaviour by code. MatchCriteria then only describes it.
	Exact *Exact `json:"exact,omitempty"`
}

// Exact names a check that needs no outside judge, and its arguments.
type Exact struct {
	Check   string `json:"check"`
	Text    string `json:"text,omitempty"`
	Section string `json:"section,omitempty"`
	// About is a regular expression that picks the claims which the check concerns.
	About string `json:"about,omitempty"`
}
