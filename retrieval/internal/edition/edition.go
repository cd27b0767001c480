// Package edition says which version of a document holds. It does no I/O.
package edition

import (
	"slices"

	"plumbline/ground"
)

// Edition is what is stated about a document. Each field may be empty.
type Edition struct {
	ID      string `json:"id,omitempty"`
	Version string `json:"version,omitempty"`
	// Effective is YYYY-MM-DD, or a prefix of it.
	Effective  string            `json:"effective,omitempty"`
	Provenance ground.Provenance `json:"provenance,omitempty"`
	URL        string            `json:"url,omitempty"`
	Superseded bool              `json:"superseded,omitempty"`
	// Supersedes and SupersededBy name other documents, by id or by path.
	Supersedes   []string `json:"supersedes,omitempty"`
	SupersededBy []string `json:"superseded_by,omitempty"`
}

// classes runs from the most trusted to the least.
var classes = []ground.Provenance{ground.Sealed, ground.Signed, ground.Declared, ground.External}

// doubt is a class's place in classes. An empty one is sealed.
func doubt(p ground.Provenance) int { return max(0, slices.Index(classes, p)) }

// LessTrusted returns the less trusted of two classes; sealed if both are empty.
func LessTrusted(a, b ground.Provenance) ground.Provenance { return classes[max(doubt(a), doubt(b))] }
