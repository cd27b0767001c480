package pipeline

import (
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/limit"
	"plumbline/internal/store"
)

// tally belongs to the process, so that a reload forgets neither recent requests nor running streams.
var tally limit.Tally

type limits struct {
	limiter *limit.Limiter
	redis   redis.UniversalClient
	// spending and stop are nil if nothing has a budget.
	spending *limit.Spending
	stop     func()
}

// Caller is whose limits a request counts against. Each field may be unset.
type Caller struct {
	Key   *config.Key
	Agent *config.Settings
	// Address is the client's, for a public agent.
	Address string
}

// LimitError refuses a request that is over a limit.
type LimitError struct {
	// Code is rate_limit_exceeded, concurrency_limit_exceeded or BudgetSpent.
	Code, Message string
	RetryAfter    time.Duration
}

// BudgetSpent is OpenAI's code for a refusal that trying again soon will not lift.
const BudgetSpent = "insufficient_quota"

func (e *LimitError) Error() string { return e.Message }

// account is one of a caller's allowances. Who names it to the caller.
type account struct {
	config.Allowance
	subject, who string
}

func keySubject(name string) string   { return "key:" + name }
func agentSubject(name string) string { return "agent:" + name }

func (c Caller) accounts() (accounts []account) {
	var none config.Allowance
	if c.Key != nil && c.Key.Limits != none {
		accounts = append(accounts, account{c.Key.Limits, keySubject(c.Key.Name), "this key"})
	}
	if c.Agent != nil && c.Agent.Limits != none {
		accounts = append(accounts, account{c.Agent.Limits, agentSubject(c.Agent.Name), "this agent"})
	}
	if c.Agent != nil && c.Address != "" && c.Agent.AddressLimits() != none {
		accounts = append(accounts, account{c.Agent.AddressLimits(), "address:" + c.Agent.Name + ":" + c.Address, "this address"})
	}
	return accounts
}

// Admit counts a request against all of its caller's limits, or against none and
// returns a *LimitError. Call release when the reply has ended.
func (p *Pipeline) Admit(caller Caller) (release func(), err error) {
	release, err = p.limits.admit(caller.accounts())
	if err != nil {
		agent := ""
		if caller.Agent != nil {
			agent = caller.Agent.Name
		}
		p.Count(agent, ground.MetricRequests, "limited")
	}
	return release, err
}

func (l *limits) admit(accounts []account) (release func(), err error) {
	var rules []limit.Rule
	for _, a := range accounts {
		if err := l.checkBudget(a); err != nil {
			return nil, err
		}
		if a.RequestsPerMinute > 0 {
			rules = append(rules, limit.Rule{Kind: limit.Rate, Subject: a.subject, Most: a.RequestsPerMinute})
		}
		if a.Concurrent > 0 {
			rules = append(rules, limit.Rule{Kind: limit.Concurrent, Subject: a.subject, Most: a.Concurrent})
		}
	}
	if len(rules) == 0 {
		return func() {}, nil
	}
	release, refused := l.limiter.Take(rules)
	if refused == nil {
		return release, nil
	}
	who := accounts[slices.IndexFunc(accounts, func(a account) bool { return a.subject == refused.Subject })].who
	if refused.Kind == limit.Rate {
		return nil, &LimitError{"rate_limit_exceeded", fmt.Sprintf("%s has reached its limit of requests a minute (%d)", who, refused.Most), refused.Wait}
	}
	return nil, &LimitError{"concurrency_limit_exceeded", fmt.Sprintf("%s has reached its limit of requests at once (%d)", who, refused.Most), time.Second}
}

func (p *Pipeline) openLimits() (err error) {
	l := &p.limits
	if p.config.Redis != "" && p.hasAnythingToShare() {
		if l.redis, err = store.DialRedis(string(p.config.Redis)); err != nil {
			return err
		}
	}
	l.limiter = limit.New(&tally, l.redis, p.log)
	p.bench.shared.Limiter = l.limiter
	if p.options.Serving && p.anyAllowance(func(a config.Allowance) bool { return a.MonthlyBudget > 0 }) {
		p.warnOfUnpriced()
		p.followSpending()
	}
	return nil
}

func (p *Pipeline) closeLimits() error {
	l := &p.limits
	if l.stop != nil {
		l.stop()
	}
	if l.redis == nil {
		return nil
	}
	l.limiter.Close()
	return l.redis.Close()
}

func (p *Pipeline) hasAnythingToShare() bool {
	return len(p.config.Judges) > len(p.bench.models) ||
		p.options.Serving && p.anyAllowance(func(a config.Allowance) bool { return a.RequestsPerMinute > 0 || a.Concurrent > 0 })
}

func (p *Pipeline) anyAllowance(is func(config.Allowance) bool) bool {
	for _, agent := range p.config.Agents {
		if is(agent.Limits) || is(agent.AddressLimits()) {
			return true
		}
	}
	return slices.ContainsFunc(p.config.Keys, func(key config.Key) bool { return is(key.Limits) })
}
