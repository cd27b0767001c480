// Package ground holds the words that every other package shares: passages,
// claims, verdicts and results. It does no I/O.
package ground

// Provenance says how far a source can be relied on.
type Provenance string

// The classes of provenance.
const (
	Sealed   Provenance = "sealed"   // the firm's own record
	Signed   Provenance = "signed"   // attested by a known party
	Declared Provenance = "declared" // someone's unverified statement
	External Provenance = "external" // a third party's material
)

// Valid reports whether p is one of the four classes.
func (p Provenance) Valid() bool {
	return p == Sealed || p == Signed || p == Declared || p == External
}

// Hearsay reports whether a claim that rests on such a source alone must attribute it.
func (p Provenance) Hearsay() bool { return p == Declared || p == External }

// Role is the block of the prompt in which a passage stands.
type Role string

// The roles of a passage.
const (
	Evidence    Role = "evidence"
	Conflicting Role = "conflicting"
)

// Passage is a piece of a document that a claim can cite.
type Passage struct {
	// N is the number that markers cite; zero until the passage is in a prompt.
	N    int  `json:"n,omitempty"`
	Role Role `json:"role,omitempty"`
	// Document is a path relative to its source folder, or the app's own name for it.
	Document string `json:"document,omitempty"`
	Title    string `json:"title,omitempty"`
	Version  string `json:"version,omitempty"`
	// Effective is the date from which the version holds, as YYYY-MM-DD or a prefix of it.
	Effective  string `json:"effective,omitempty"`
	Superseded bool   `json:"superseded,omitempty"`
	// Section is the document's own identifier: "§16.1", "N. Limitation of Liability".
	Section string `json:"section,omitempty"`
	// Page counts from 1, in a document that has pages.
	Page int `json:"page,omitempty"`
	// Heading is the path of headings above the passage, joined by " > ".
	Heading    string     `json:"heading,omitempty"`
	Provenance Provenance `json:"provenance,omitempty"`
	URL        string     `json:"url,omitempty"`
	Text       string     `json:"text,omitempty"`
	// Relevance is set if the passage was judged; Unchecked, if that failed.
	Relevance *float64 `json:"relevance,omitempty"`
	Unchecked Failure  `json:"unchecked,omitempty"`
	// Truncated is set if the text already ended in a truncation mark when it reached us.
	Truncated bool `json:"truncated,omitempty"`
	// Outline is shared between passages and must not be changed. It is nil
	// when the whole document is not known.
	Outline *Outline `json:"-"`
}

// Outline lists every section of one document, in order.
type Outline struct {
	Sections []Section
}

// Section is one numbered or lettered part of a document.
type Section struct {
	// ID is the whole bare identifier: "16.1", "9(b)", "N", "N.2".
	ID    string
	Title string
}

// DropReason says why a passage was left out of the prompt.
type DropReason string

// The reasons to drop a passage.
const (
	DroppedInjection  DropReason = "injection"
	DroppedIrrelevant DropReason = "irrelevant"
	DroppedNoEvidence DropReason = "no_evidence"
	// DroppedConflictLimit marks a conflicting passage for which its block had no room.
	DroppedConflictLimit DropReason = "conflict_limit"
)

// Dropped names a passage that the model never saw.
type Dropped struct {
	// N is set for a source that the app numbered.
	N        int        `json:"n,omitempty"`
	Document string     `json:"document,omitempty"`
	Section  string     `json:"section,omitempty"`
	Reason   DropReason `json:"reason"`
}
