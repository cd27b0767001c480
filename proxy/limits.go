package proxy

import (
	"bytes"
	"context"
	"net/netip"

	"plumbline/config"
	"plumbline/internal/limit"
	"plumbline/pipeline"
)

// admit is begin for a request that counts against limits. It holds its place until its reply has ended.
func (x *exchange) admit(agent *config.Settings) (context.Context, error) {
	release, err := x.pipeline.Admit(x.caller(agent))
	if err != nil {
		return nil, err
	}
	ctx := x.begin()
	end := x.end
	x.end = func() {
		release()
		end()
	}
	return ctx, nil
}

// admitMount holds a mount to the limits of the caller and its agent.
func (x *exchange) admitMount(m *mount, path string) error {
	// A request that serveMount turns away uses up nothing.
	if agent, err := x.keyedAgent(""); err == nil && (len(x.keys) > 0 || !x.foreign()) {
		release, err := x.pipeline.Admit(x.caller(agent))
		if err != nil {
			return err
		}
		defer release()
	}
	return x.serveMount(m, path)
}

func (x *exchange) caller(agent *config.Settings) pipeline.Caller {
	caller := pipeline.Caller{Key: x.key, Agent: agent}
	if agent != nil && agent.Audience == config.Public {
		peer, _ := netip.AddrFromSlice(x.http.RemoteIP())
		forwardedFor := bytes.Join(x.http.Request.Header.PeekAll("X-Forwarded-For"), []byte(","))
		caller.Address = limit.Client(peer, string(forwardedFor), x.config.Proxies())
	}
	return caller
}
