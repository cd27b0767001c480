package fake

import "net/http"

// NewRetriever starts a search engine at /v1/search that finds the given sources for every query. The caller must close it.
func NewRetriever(sources ...any) *Service {
	return newService("/v1/search", func(r *Reply) {
		r.sendJSON(http.StatusOK, object{"sources": append([]any{}, sources...)})
	})
}
