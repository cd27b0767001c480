package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strconv"

	"github.com/valyala/fasthttp"

	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/outside"
	"plumbline/internal/upstream"
	"plumbline/pipeline"
)

// httpError is an error as the client is told it.
type httpError struct {
	status               int
	code, param, message string
	retryAfter           int
	// object, if set, is the upstream's own error object, sent in place of ours.
	object []byte
}

func (e *httpError) Error() string { return e.message }

func fault(status int, code, format string, args ...any) *httpError {
	return &httpError{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

// describe is the one place where errors become statuses. It logs those that the operator should see.
func (s *Server) describe(err error) *httpError {
	var (
		known   *httpError
		request *openai.RequestError
		reply   *openai.ReplyError
		call    *upstream.Error
		limited *pipeline.LimitError
	)
	switch {
	case errors.As(err, &known):
		return known
	case errors.As(err, &limited):
		seconds := max(int(math.Ceil(limited.RetryAfter.Seconds())), 1)
		return &httpError{status: http.StatusTooManyRequests, code: limited.Code, message: limited.Message, retryAfter: seconds}
	case errors.As(err, &request):
		return &httpError{status: http.StatusBadRequest, code: request.Code, param: request.Param, message: request.Message}
	case errors.As(err, &reply):
		s.log.Warn("upstream reply failed", "code", reply.Code)
		return &httpError{status: http.StatusBadGateway, code: reply.Code, message: reply.Message, object: reply.Upstream}
	case errors.As(err, &call):
		s.log.Warn(call.Message, "code", call.Fault, "cause", wireCause(call.Cause))
		return describeCall(call)
	case errors.Is(err, pipeline.ErrCeiling):
		return fault(http.StatusForbidden, "ceiling_exceeded", "%v; the server's log names it", err)
	case errors.Is(err, pipeline.ErrModerationUnavailable):
		return fault(http.StatusServiceUnavailable, "moderation_unavailable", "%v", err)
	case errors.Is(err, ground.Overloaded):
		return &httpError{status: http.StatusServiceUnavailable, code: string(ground.Overloaded), message: "Plumbline has too much work to take this request", retryAfter: 1}
	case errors.Is(err, context.Canceled):
		// A client that left reads nothing, so only a shutdown is ever told this.
		return fault(http.StatusServiceUnavailable, "cancelled", "the request was cancelled")
	default:
		s.log.Error("request failed", "cause", err)
		return fault(http.StatusInternalServerError, "internal_error", "Plumbline failed on this request; its log has the cause")
	}
}

func describeCall(call *upstream.Error) *httpError {
	described := &httpError{status: http.StatusBadGateway, code: string(call.Fault), message: call.Message}
	switch call.Fault {
	case upstream.TimedOut:
		described.status = http.StatusGatewayTimeout
	case upstream.BreakerOpen:
		described.status, described.retryAfter = http.StatusServiceUnavailable, int(outside.OpenFor.Seconds())
	}
	return described
}

// errorObject returns what goes under "error".
func (e *httpError) errorObject() []byte {
	if e.object != nil {
		return e.object
	}
	object := openai.Error{Message: e.message, Type: "invalid_request_error", Code: e.code}
	switch {
	case e.status >= http.StatusInternalServerError:
		object.Type = "server_error"
	case e.code == pipeline.BudgetSpent:
		object.Type = e.code
	case e.status == http.StatusTooManyRequests:
		object.Type = "rate_limit_error"
	}
	if e.param != "" {
		object.Param = &e.param
	}
	encoded, _ := json.Marshal(object) // Strings always encode.
	return encoded
}

func (x *exchange) fail(err error) { writeError(x.http, x.describe(err)) }

func writeError(ctx *fasthttp.RequestCtx, e *httpError) {
	ctx.SetStatusCode(e.status)
	ctx.SetContentType("application/json")
	if e.retryAfter > 0 {
		ctx.Response.Header.Set("Retry-After", strconv.Itoa(e.retryAfter))
	}
	if e.code == pipeline.BudgetSpent {
		ctx.Response.Header.Set("X-Should-Retry", "false")
	}
	ctx.SetBodyString(`{"error":` + string(e.errorObject()) + "}")
}

// handleUnreadable answers a request that fasthttp gave up reading.
func (s *Server) handleUnreadable(ctx *fasthttp.RequestCtx, err error) {
	var (
		headers *fasthttp.ErrSmallBuffer
		network net.Error
	)
	described := fault(http.StatusBadRequest, "malformed_request", "the request is not valid HTTP/1.1")
	switch {
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		described = fault(http.StatusRequestEntityTooLarge, "body_too_large",
			"the request body is too large: the limit is %d bytes", s.limits().MaxBodyBytes)
	case errors.As(err, &headers):
		described = fault(http.StatusRequestHeaderFieldsTooLarge, "headers_too_large",
			"the request headers are too large: the limit is %d bytes", maxHeaderBytes)
	case errors.As(err, &network) && network.Timeout():
		described = fault(http.StatusRequestTimeout, "request_timeout", "the request did not arrive within %s", readTimeout)
	}
	if conn, ok := ctx.Conn().(*watchedConn); ok {
		conn.unread.Store(true)
	}
	writeError(ctx, described)
}
