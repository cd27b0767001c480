package pipeline

import (
	"cmp"
	"context"
	"io"
	"math"
	"regexp"
	"sync"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/outside"
	"plumbline/internal/store"
)

const (
	moderationCheck = "moderation"
	unknownModel    = "unknown"
	// maxModelNames bounds the names, beside the configured ones, that get a ledger line of their own.
	maxModelNames = 200
	nanos         = 1e9
)

// payer is whom a request's use is put down to.
type payer struct{ agent, key string }

type ownerKey struct{}

// WithOwner puts the work done under ctx down to the named key, for the calls that take no Call.
func WithOwner(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, ownerKey{}, key)
}

func payerOf(ctx context.Context, agent *config.Settings) (who payer) {
	who.key, _ = ctx.Value(ownerKey{}).(string)
	if agent != nil {
		who.agent = agent.Name
	}
	return who
}

// spend writes one request to a model in the ledger. A nil usage is unknown.
func (p *Pipeline) spend(who payer, check, model string, usage *openai.Usage) {
	amount := store.Amount{Requests: 1}
	price, priced := p.config.Prices[model]
	cost := price.Request
	if usage == nil {
		amount.Unknown = 1
	} else {
		amount.InputTokens, amount.OutputTokens = int64(max(usage.Input, 0)), int64(max(usage.Output, 0))
		cost += (float64(amount.InputTokens)*price.InputPerMillion + float64(amount.OutputTokens)*price.OutputPerMillion) / 1e6
	}
	free := model == config.EmbeddedJudge || model == config.ExtractiveUpstream
	if !priced && !free || usage == nil && price.InputPerMillion+price.OutputPerMillion > 0 {
		amount.Unpriced = 1
	}
	amount.Cost = int64(math.Round(cost * nanos))
	if !p.options.Serving {
		return
	}
	use := store.Use{Agent: who.agent, Key: who.key, Check: check, Model: model}
	p.store.Spend(use, amount)
	p.charge(use, amount)
	if p.options.Spent != nil {
		p.options.Spent(use, amount)
	}
}

// metered gives a check its place in line, and puts its requests to outside
// judges in the ledger. An embedded judge gets one line for the check.
func (p *Pipeline) metered(ctx context.Context, who payer, check, judge string) context.Context {
	if !p.options.Serving {
		return ctx
	}
	ctx = p.inLine(ctx, who.agent, check)
	if p.config.Judges[judge].Kind == config.EmbeddedKind {
		p.spend(who, check, config.EmbeddedJudge, &openai.Usage{})
	}
	return outside.WithRecorder(ctx, func(exchange outside.Exchange) {
		if exchange.Cached {
			return
		}
		var usage *openai.Usage
		if exchange.InputTokens != nil {
			usage = &openai.Usage{Input: *exchange.InputTokens, Output: *cmp.Or(exchange.OutputTokens, new(0))}
		}
		p.spend(who, check, cmp.Or(exchange.Model, exchange.Judge), usage)
	})
}

var plausibleModel = regexp.MustCompile(`^[\w.:/@-]{1,80}$`)

// modelNames keeps what clients write out of the ledger.
type modelNames struct {
	mu   sync.Mutex
	seen map[string]bool
}

// modelName names a chat call's model: the configured name if there is one, or else the upstream's own word.
func (p *Pipeline) modelName(agent *config.Settings, asked, reported string) string {
	upstream := config.DefaultUpstream
	if agent != nil {
		upstream, asked = agent.Upstream, cmp.Or(agent.Model, asked)
	}
	_, priced := p.config.Prices[asked]
	switch {
	case p.config.Upstreams[upstream].BaseURL == "":
		return config.ExtractiveUpstream
	case priced || agent != nil && agent.Model != "":
		return asked
	}
	p.modelNames.mu.Lock()
	defer p.modelNames.mu.Unlock()
	if !p.modelNames.seen[reported] && len(p.modelNames.seen) < maxModelNames && plausibleModel.MatchString(reported) {
		p.modelNames.seen[reported] = true
	}
	if !p.modelNames.seen[reported] {
		return unknownModel
	}
	return reported
}

// meteredBody reads a reply's model and usage as its bytes pass, and reports them once, at Close.
type meteredBody struct {
	io.ReadCloser
	mu      sync.Mutex
	sniffer openai.Sniffer
	report  func(model string, usage *openai.Usage)
}

func (b *meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sniffer.Saw(p[:n])
	return n, err
}

func (b *meteredBody) Close() error {
	err := b.ReadCloser.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.report != nil {
		b.report(b.sniffer.Model(), b.sniffer.Usage())
		b.report = nil
	}
	return err
}

// meterChat has a successful reply enter the ledger when it is closed, however it ended.
func (p *Pipeline) meterChat(body io.ReadCloser, who payer, check string, agent *config.Settings, asked string) io.ReadCloser {
	if !p.options.Serving {
		return body
	}
	return &meteredBody{ReadCloser: body, report: func(reported string, usage *openai.Usage) {
		p.spend(who, check, p.modelName(agent, asked, reported), usage)
	}}
}
