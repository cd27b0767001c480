package proxy

import (
	"net/http"
	"slices"
	"strings"

	"plumbline/config"
)

// corsPrefix begins the headers that only Plumbline sets: an upstream's are dropped.
const corsPrefix = "Access-Control-"

func (x *exchange) listsOrigin(agent config.Agent) bool {
	return slices.ContainsFunc(agent.CORS, func(origin string) bool {
		return strings.EqualFold(origin, string(x.http.Request.Header.Peek("Origin")))
	})
}

// allowOrigin lets a page that the agent lists read the reply, or the error.
func (x *exchange) allowOrigin(agent config.Agent) {
	if len(agent.CORS) == 0 || x.route == "" {
		return
	}
	header := &x.http.Response.Header
	header.Set("Vary", "Origin")
	if x.listsOrigin(agent) {
		header.SetBytesV(corsPrefix+"Allow-Origin", x.http.Request.Header.Peek("Origin"))
		header.Set(corsPrefix+"Expose-Headers", "Retry-After, X-Should-Retry, *")
	}
}

func (x *exchange) isPreflight() bool {
	return x.http.IsOptions() && len(x.http.Request.Header.Peek(corsPrefix+"Request-Method")) > 0
}

// preflight has no key and no body to go by. Unless the path names the agent, any
// agent's list will do: the request itself is then held to its own agent's.
func (x *exchange) preflight() error {
	for name, agent := range x.config.Agents {
		if (x.pathAgent == "" || x.pathAgent == name) && x.listsOrigin(agent) {
			x.allowOrigin(agent)
			header := &x.http.Response.Header
			header.Set(corsPrefix+"Allow-Methods", "GET, POST")
			if asked := x.http.Request.Header.Peek(corsPrefix + "Request-Headers"); len(asked) > 0 {
				header.SetBytesV(corsPrefix+"Allow-Headers", asked)
			}
			header.Set(corsPrefix+"Max-Age", "600")
			x.http.SetStatusCode(http.StatusNoContent)
			return nil
		}
	}
	return fault(http.StatusForbidden, "origin_not_allowed", "this origin is not in a public agent's cors list")
}
