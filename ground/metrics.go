package ground

// The metrics of the analytics. Each one's labels are from the fixed set named beside it.
const (
	MetricRequests   = "requests"   // checked, relayed, check, failed, limited
	MetricAnswers    = "answers"    // Action
	MetricRefusals   = "refusals"   // Reason
	MetricScope      = "scope"      // Scope
	MetricPassages   = "passages"   // judged, kept, conflicting, or a DropReason
	MetricClaims     = "claims"     // Verdict
	MetricFindings   = "findings"   // FindingKind
	MetricReview     = "review"     // unsure: not supported, but under auto_accept
	MetricUnchecked  = "unchecked"  // check:Failure
	MetricModeration = "moderation" // direction:Category:Response
	// MetricEnforce is what enforce did, or in annotate mode would have done.
	MetricEnforce = "enforce" // answers, citations_removed, sentences_removed, refused
	// MetricAddedLatency counts answers by the wait that the checks added.
	MetricAddedLatency = "added_latency" // an upper bound in milliseconds, "inf", or "sum_ms"
)

// LatencyBounds are the upper bounds, in milliseconds, of the added latency's bands. They must not be changed.
var LatencyBounds = []int64{10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000}

// Stage is one step of a request, with the time that it took.
type Stage struct {
	// Name is scope, input_moderation, retrieval, passages, chat, citations or output_moderation.
	Name         string  `json:"name"`
	Milliseconds float64 `json:"ms"`
}
