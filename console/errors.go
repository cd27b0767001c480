package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"plumbline/internal/openai"
	"plumbline/internal/store"
	"plumbline/internal/upstream"
	"plumbline/pipeline"
)

// httpError is an error as the client is told it.
type httpError struct {
	status               int
	code, param, message string
}

func (e *httpError) Error() string { return e.message }

func fault(status int, code, format string, args ...any) *httpError {
	return &httpError{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

var errNotFound = fault(http.StatusNotFound, "not_found", "there is nothing at this path")

// describe is the one place where errors become statuses. An unknown cause goes
// only to the log, and an upstream's own words nowhere: either may quote a secret.
func (s *server) describe(err error) *httpError {
	var (
		known   *httpError
		request *openai.RequestError
		reply   *openai.ReplyError
		call    *upstream.Error
	)
	switch {
	case errors.As(err, &known):
		return known
	case errors.As(err, &request):
		return &httpError{status: http.StatusBadRequest, code: request.Code, param: request.Param, message: request.Message}
	case errors.As(err, &reply):
		return fault(http.StatusBadGateway, reply.Code, "the upstream's reply broke off, reported an error or could not be read")
	case errors.As(err, &call):
		return fault(http.StatusBadGateway, string(call.Fault), "%s", call.Message)
	case errors.Is(err, pipeline.ErrCeiling):
		return fault(http.StatusForbidden, "ceiling_exceeded", "%v", err)
	case errors.Is(err, store.ErrChanged):
		return fault(http.StatusConflict, "conflict", "someone else changed this agent at the same time; try again")
	case errors.Is(err, context.Canceled):
		return fault(http.StatusServiceUnavailable, "cancelled", "the request was cancelled")
	default:
		s.log.Error("admin request failed", "cause", err)
		return fault(http.StatusInternalServerError, "internal_error", "Plumbline failed on this request; its log has the cause")
	}
}

func (e *httpError) body() []byte {
	object := openai.Error{Message: e.message, Type: "invalid_request_error", Code: e.code}
	if e.status >= http.StatusInternalServerError {
		object.Type = "server_error"
	}
	if e.param != "" {
		object.Param = &e.param
	}
	encoded, _ := json.Marshal(map[string]openai.Error{"error": object}) // Strings always encode.
	return encoded
}

func (s *server) fail(w http.ResponseWriter, err error) {
	described := s.describe(err)
	if described.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	write(w, described.status, "application/json", described.body())
}
