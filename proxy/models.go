package proxy

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/pipeline"
)

const (
	upstreamListTimeout = 3 * time.Second
	maxUpstreamList     = 8 << 20
)

type model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int    `json:"created"`
	OwnedBy string `json:"owned_by"`
}

func agentModel(name string) model {
	return model{ID: pipeline.AgentPrefix + name, Object: "model", OwnedBy: "plumbline"}
}

// listModels lists the agents that the caller may use, and then the upstream's
// models if the caller may choose among those.
func (x *exchange) listModels() error {
	agent, err := x.keyedAgent("")
	if err != nil && (x.pathAgent != "" || x.needKey() != nil) {
		return err
	}
	if len(x.config.Agents) == 0 {
		return x.passThrough()
	}
	list := []any{}
	for _, name := range slices.Sorted(maps.Keys(x.config.Agents)) {
		if x.mayUse(name) && (x.pathAgent == "" || name == x.pathAgent) {
			list = append(list, agentModel(name))
		}
	}
	choosesModel := agent != nil && agent.Model == "" && agent.Audience != config.Public
	if err == nil && (choosesModel || agent == nil && x.mayPassThrough() == nil) {
		list = append(list, x.upstreamModels(agent)...)
	}
	return x.writeJSON(map[string]any{"object": "list", "data": list})
}

// upstreamModels returns nothing on failure: the agents are still worth listing.
func (x *exchange) upstreamModels(agent *config.Settings) (list []any) {
	ctx, cancel := context.WithTimeout(x.begin(), upstreamListTimeout)
	defer cancel()
	reply, err := x.pipeline.Relay(ctx, x.call(agent))
	if err != nil {
		return nil
	}
	defer reply.Relayed.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Relayed, maxUpstreamList))
	if err != nil || reply.Status != http.StatusOK || !json.Valid(body) {
		return nil
	}
	for _, entry := range gjson.GetBytes(body, "data").Array() {
		list = append(list, json.RawMessage(entry.Raw))
	}
	return list
}

func (x *exchange) describeAgent(model string) error {
	agent, err := x.keyedAgent(model)
	if err != nil {
		return err
	}
	return x.writeJSON(agentModel(agent.Name))
}
