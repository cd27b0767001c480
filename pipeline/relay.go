package pipeline

import (
	"cmp"
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/upstream"
)

// Relay passes a request through with no check. Only Plumbline's own keys and
// the agent's model change in it.
func (p *Pipeline) Relay(ctx context.Context, call Call) (*Reply, error) {
	name, request, who := config.DefaultUpstream, call.Request, payer{key: cmp.Or(call.Owner, payerOf(ctx, nil).key)}
	if call.Agent != nil {
		if err := p.checkCeilings(*call.Agent); err != nil {
			return nil, err
		}
		name, who.agent = call.Agent.Upstream, call.Agent.Name
	}
	if request.Parsed != nil {
		request.Body = request.Parsed.Patched(modelPatch(call.Agent, request.Parsed))
	}
	p.Count(who.agent, ground.MetricRequests, "relayed")
	response, err := p.upstreams[name].Do(ctx, request)
	if err != nil {
		p.Count(who.agent, ground.MetricRequests, "failed")
		return nil, err
	}
	switch {
	case response.Status/100 != 2:
		p.Count(who.agent, ground.MetricRequests, "failed")
	case request.Parsed != nil:
		response.Body = p.meterChat(response.Body, who, stageChat, call.Agent, request.Parsed.Model)
	case request.Method == http.MethodPost:
		response.Body = p.meterChat(response.Body, who, "passthrough", nil, gjson.GetBytes(request.Body, "model").Str)
	}
	return relayed(response), nil
}

func relayed(response *upstream.Response) *Reply {
	return &Reply{Status: response.Status, Header: response.Header, Relayed: response.Body, Length: response.Length}
}
