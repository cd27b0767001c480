package proxy

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
	"plumbline/pipeline"
)

// keyring compares digests, so that neither a key's content nor its length shows in the timing.
type keyring []hashedKey

type hashedKey struct {
	digest [sha256.Size]byte
	key    *config.Key
}

func newKeyring(keys []config.Key) keyring {
	ring := make(keyring, len(keys))
	for i := range keys {
		ring[i] = hashedKey{sha256.Sum256([]byte(keys[i].Key)), &keys[i]}
	}
	return ring
}

func (ring keyring) find(header *fasthttp.RequestHeader) (found *config.Key) {
	if len(ring) == 0 {
		return nil
	}
	for _, name := range upstream.CredentialHeaders {
		digest := digestOf(header.Peek(name))
		for _, known := range ring {
			if subtle.ConstantTimeCompare(digest[:], known.digest[:]) == 1 && found == nil {
				found = known.key
			}
		}
	}
	return found
}

// digestOf hashes the key in a credential header.
func digestOf(value []byte) [sha256.Size]byte {
	if scheme, rest, ok := bytes.Cut(value, []byte(" ")); ok && bytes.EqualFold(scheme, []byte("Bearer")) {
		value = bytes.TrimSpace(rest)
	}
	return sha256.Sum256(value)
}

// dropAdminKey keeps the admin's key from an upstream, which without keys gets the caller's credentials.
func (x *exchange) dropAdminKey() {
	if x.config.AdminKey == "" {
		return
	}
	admin, header := sha256.Sum256([]byte(x.config.AdminKey)), &x.http.Request.Header
	for _, name := range upstream.CredentialHeaders {
		if slices.ContainsFunc(header.PeekAll(name), func(value []byte) bool {
			digest := digestOf(value)
			return subtle.ConstantTimeCompare(digest[:], admin[:]) == 1
		}) {
			header.Del(name)
		}
	}
}

var errNoKey = fault(http.StatusUnauthorized, "invalid_api_key", "the API key is missing or wrong; send it as Authorization: Bearer KEY")

func (x *exchange) needKey() error {
	if len(x.keys) > 0 && x.key == nil {
		return errNoKey
	}
	return nil
}

// mayTry turns a stranger away before the body is parsed, unless some agent takes strangers.
func (x *exchange) mayTry() error {
	for _, agent := range x.config.Agents {
		if agent.Anonymous {
			return nil
		}
	}
	return x.needKey()
}

// chatAgent returns the agent for a request that generates text, or nil to pass it through.
func (x *exchange) chatAgent(model string) (*config.Settings, error) {
	agent, err := x.agent(model)
	if agent != nil && agent.Anonymous {
		return agent, nil
	}
	// A stranger learns nothing of which agents exist.
	if err = cmp.Or(x.needKey(), err); err == nil && agent == nil {
		err = x.mayPassThrough()
	}
	return agent, err
}

func (x *exchange) keyedAgent(model string) (*config.Settings, error) {
	if err := x.needKey(); err != nil {
		return nil, err
	}
	return x.agent(model)
}

// agent resolves the request's agent: by path, model name, key, then default.
func (x *exchange) agent(model string) (*config.Settings, error) {
	name := x.pathAgent
	named, byModel := strings.CutPrefix(model, pipeline.AgentPrefix)
	switch {
	case byModel && name != "" && name != named:
		return nil, openai.Invalid("agent_conflict", "model",
			"the URL names agent %q, but the model names agent %q", openai.Excerpt(name), openai.Excerpt(named))
	case byModel:
		name = named
	case name != "":
	case x.key != nil && len(x.key.Agents) == 1:
		name = x.key.Agents[0]
	case x.config.DefaultAgent != "":
		name = x.config.DefaultAgent
	default:
		return nil, nil
	}
	agent, exists := x.pipeline.Config().Settings(name)
	if !exists {
		return nil, fault(http.StatusNotFound, "unknown_agent", "there is no agent named %q; GET /v1/models lists them", openai.Excerpt(name))
	}
	if !x.mayUse(name) {
		return nil, fault(http.StatusForbidden, "agent_not_allowed", "this key may not use agent %q", name)
	}
	x.allowOrigin(agent.Agent)
	return &agent, nil
}

func (x *exchange) mayUse(agent string) bool {
	return x.key == nil || x.key.Agents == nil || slices.Contains(x.key.Agents, agent)
}

func (x *exchange) mayPassThrough() error {
	if x.key != nil && x.key.Passthrough || len(x.keys) == 0 && !x.config.HasPublicAgent() {
		return nil
	}
	return fault(http.StatusForbidden, "passthrough_not_allowed",
		`passing through unchecked needs a key with passthrough: true; or name an agent, with the model "agent:NAME"`)
}
