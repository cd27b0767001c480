package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/store"
	"plumbline/pipeline"
)

func (s *Server) handle(ctx *fasthttp.RequestCtx) {
	x := s.open(ctx)
	defer func() {
		if recovered := recover(); recovered != nil {
			x.fail(panicked(recovered))
		}
		if x.end != nil {
			x.end()
		}
	}()
	if err := x.dispatch(); err != nil {
		x.fail(err)
	}
}

func panicked(recovered any) error { return fmt.Errorf("panic: %v\n%s", recovered, debug.Stack()) }

func (x *exchange) dispatch() error {
	path := string(x.http.Path())
	switch path {
	case "/healthz":
		return x.writeJSON(map[string]string{"status": "ok"})
	case "/readyz":
		if !x.ready.Load() {
			return fault(http.StatusServiceUnavailable, "not_ready", "models and indexes are not loaded")
		}
		return x.writeJSON(map[string]string{"status": "ready"})
	}
	x.key = x.keys.find(&x.http.Request.Header)
	local := x.cutAgent(path)
	if m := x.mounted(local); m != nil {
		return x.admitMount(m, local)
	}
	if !x.parseRoute(local) {
		return fault(http.StatusNotFound, "unknown_route", "no route %s; the base URL ends in /v1 or /agents/NAME/v1", openai.Excerpt(path))
	}
	x.dropAdminKey()
	if x.pathAgent != "" {
		x.allowOrigin(x.config.Agents[x.pathAgent])
	}
	switch {
	case x.isPreflight():
		return x.preflight()
	case x.route == "/chat/completions" && x.http.IsPost():
		return x.generate(openai.ParseChat)
	case x.route == "/responses" && x.http.IsPost():
		return x.generate(openai.ParseResponses)
	case strings.HasPrefix(x.route, "/results/") && x.http.IsGet():
		return x.result(strings.TrimPrefix(x.route, "/results/"))
	case x.route == "/check":
		return x.post(func(ctx context.Context, agent *config.Settings, body []byte) (any, error) {
			return x.pipeline.Check(ctx, agent, body)
		})
	case x.route == "/grounding":
		return x.post(func(ctx context.Context, _ *config.Settings, body []byte) (any, error) {
			return x.pipeline.Grounding(ctx, "", body)
		})
	case x.route == "/models" && x.http.IsGet():
		return x.listModels()
	case strings.HasPrefix(x.route, "/models/"+pipeline.AgentPrefix) && x.http.IsGet():
		return x.describeAgent(strings.TrimPrefix(x.route, "/models/"))
	default:
		return x.passThrough()
	}
}

// cutAgent returns the path without its /agents/NAME.
func (x *exchange) cutAgent(path string) string {
	if rest, ok := strings.CutPrefix(path, "/agents/"); ok {
		x.pathAgent, rest, _ = strings.Cut(rest, "/")
		path = "/" + rest
	}
	return path
}

func (x *exchange) parseRoute(path string) bool {
	route, ok := strings.CutPrefix(path, "/v1/")
	x.route = "/" + strings.TrimSuffix(route, "/")
	return ok
}

func (x *exchange) generate(parse func([]byte) (*openai.Request, error)) error {
	if err := x.mayTry(); err != nil {
		return err
	}
	body, err := x.jsonBody()
	if err != nil {
		return err
	}
	request, err := parse(body)
	if err != nil {
		return err
	}
	agent, err := x.chatAgent(request.Model)
	if err != nil {
		return err
	}
	ctx, err := x.admit(agent)
	if err != nil {
		return err
	}
	call := x.call(agent)
	call.Request.Parsed, call.Owner = request, x.owner()
	return x.reply(x.pipeline.Answer(ctx, call))
}

// post serves a route of our own that takes JSON and returns it.
func (x *exchange) post(answer func(ctx context.Context, agent *config.Settings, body []byte) (any, error)) error {
	agent, err := x.keyedAgent("")
	if err != nil {
		return err
	}
	if !x.http.IsPost() {
		x.http.Response.Header.Set("Allow", http.MethodPost)
		return fault(http.StatusMethodNotAllowed, "method_not_allowed", "/v1%s takes POST", x.route)
	}
	body, err := x.jsonBody()
	if err != nil {
		return err
	}
	ctx, err := x.admit(agent)
	if err != nil {
		return err
	}
	result, err := answer(ctx, agent, body)
	if err != nil {
		return err
	}
	return x.writeJSON(result)
}

// owner names the caller's key, or is "" if there is none.
func (x *exchange) owner() string {
	if x.key == nil {
		return ""
	}
	return x.key.Name
}

func (x *exchange) result(id string) error {
	if err := x.needKey(); err != nil {
		return err
	}
	body, err := x.pipeline.Result(x.begin(), id, x.owner())
	if errors.Is(err, store.ErrNotFound) {
		return fault(http.StatusNotFound, "unknown_result", "this key has no such result: it has expired, or its agent does not have results on")
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		x.log.Warn("a result cannot be read", "cause", wireCause(err))
		return fault(http.StatusServiceUnavailable, "store_unavailable", "the store of results cannot be read")
	}
	return x.replyJSON(body, err)
}

// passThrough relays a route that Plumbline cannot check.
func (x *exchange) passThrough() error {
	if err := x.needKey(); err != nil {
		return err
	}
	body := bytes.Clone(x.http.PostBody())
	model := ""
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		model = gjson.GetBytes(body, "model").Str
	}
	agent, err := x.keyedAgent(model)
	if err != nil {
		return err
	}
	if agent != nil && agent.Moderated && x.route == "/moderations" && x.http.IsPost() {
		ctx, err := x.admit(agent)
		if err != nil {
			return err
		}
		return x.replyJSON(x.pipeline.Moderate(ctx, *agent, body))
	}
	if err := x.mayRelay(agent); err != nil {
		return err
	}
	ctx, err := x.admit(agent)
	if err != nil {
		return err
	}
	call := x.call(agent)
	call.Request.Body = body
	if agent != nil && agent.Model != "" && x.route != embeddingsRoute && model != "" {
		call.Request.Body = openai.WithModel(body, agent.Model)
	}
	return x.reply(x.pipeline.Relay(ctx, call))
}

const embeddingsRoute = "/embeddings"

func (x *exchange) mayRelay(agent *config.Settings) error {
	switch {
	case agent != nil && x.route == embeddingsRoute:
		return nil
	case agent != nil && agent.Guarded():
		return fault(http.StatusForbidden, "route_not_checked",
			"agent %q has checks on, and cannot check %s /v1%s", agent.Name, x.http.Method(), openai.Excerpt(x.route))
	default:
		return x.mayPassThrough()
	}
}
