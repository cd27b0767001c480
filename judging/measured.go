package judging

import "plumbline/judging/internal/passages"

// WithPassages returns a judge of passages alone, which looks for no injection,
// so that a ranking can be scored through the code that serves.
func WithPassages(local *passages.Judge) *Judge { return &Judge{passage: local.Judge, local: local} }
