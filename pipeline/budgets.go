package pipeline

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"plumbline/config"
	"plumbline/internal/limit"
	"plumbline/internal/store"
)

const (
	spendingInterval = time.Second
	spendingTimeout  = 2 * time.Second
)

func (l *limits) checkBudget(a account) error {
	if a.MonthlyBudget == 0 || l.spending == nil {
		return nil
	}
	now := time.Now()
	if float64(l.spending.Spent(a.subject, now)) < math.Round(a.MonthlyBudget*nanos) {
		return nil
	}
	return &LimitError{BudgetSpent, a.who + " has spent its monthly budget, which renews on the first of the month (UTC)", limit.UntilNextMonth(now)}
}

// charge counts a cost at once, ahead of the ledger.
func (p *Pipeline) charge(use store.Use, amount store.Amount) {
	if spending := p.limits.spending; spending != nil && amount.Cost > 0 {
		now := time.Now()
		spending.Charge(keySubject(use.Key), amount.Cost, now)
		spending.Charge(agentSubject(use.Agent), amount.Cost, now)
	}
}

// followSpending reads the ledger before the first request, and then in the background.
func (p *Pipeline) followSpending() {
	spending, failing := &limit.Spending{}, false
	ctx, cancel := context.WithCancel(context.Background())
	refresh := func() {
		timed, release := context.WithTimeout(ctx, spendingTimeout)
		defer release()
		err := spending.Refresh(timed, p.recordedCosts, time.Now())
		if err != nil && !failing && ctx.Err() == nil {
			p.log.Warn("the ledger cannot be read: budgets go by what this process knows", "cause", err)
		}
		failing = err != nil
	}
	refresh()
	done := make(chan struct{})
	go func() {
		defer close(done)
		for tick := time.Tick(spendingInterval); ; refresh() {
			select {
			case <-tick:
			case <-ctx.Done():
				return
			}
		}
	}()
	p.limits.spending, p.limits.stop = spending, func() {
		cancel()
		<-done
	}
}

func (p *Pipeline) recordedCosts(ctx context.Context, from, to time.Time) (map[string]int64, error) {
	entries, err := p.Store().Ledger(ctx, from, to)
	costs := map[string]int64{}
	for _, entry := range entries {
		costs[keySubject(entry.Key)] += entry.Cost
		costs[agentSubject(entry.Agent)] += entry.Cost
	}
	return costs, err
}

// warnOfUnpriced names the use that a budget would not see.
func (p *Pipeline) warnOfUnpriced() {
	const anyModel = "a budget counts only models that have a price, and here the caller chooses the model"
	for _, key := range p.config.Keys {
		if key.Passthrough && key.Limits.MonthlyBudget > 0 {
			p.log.Warn(anyModel, "key", key.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.config.Agents)) {
		agent, _ := p.config.Settings(name)
		if agent.Limits.MonthlyBudget == 0 && !slices.ContainsFunc(p.config.Keys, func(key config.Key) bool {
			return key.Limits.MonthlyBudget > 0 && (key.Agents == nil || slices.Contains(key.Agents, name))
		}) {
			continue
		}
		if agent.Model == "" && p.config.Upstreams[agent.Upstream].BaseURL != "" {
			p.log.Warn(anyModel, "agent", name)
		}
		for _, model := range p.paidModels(agent) {
			if _, priced := p.config.Prices[model]; !priced {
				p.log.Warn("a budget does not count a model that has no price; add it to prices", "agent", name, "model", model)
			}
		}
	}
}

// paidModels lists the outside models that the file names for an agent's answers and checks.
func (p *Pipeline) paidModels(agent config.Settings) (models []string) {
	if agent.Model != "" && p.config.Upstreams[agent.Upstream].BaseURL != "" {
		models = append(models, agent.Model)
	}
	checks := p.config.Checks
	for _, check := range []struct {
		on    bool
		judge string
	}{
		{agent.Scope, checks.Scope.Judge}, {agent.Passages, checks.Passages.Judge}, {agent.Moderated, checks.Moderation.Judge},
		{agent.Citations != config.Off, checks.Citations.Judge}, {agent.Citations != config.Off, p.config.Judges[checks.Citations.Judge].EscalateTo},
	} {
		if model := outsideModel(p.config.Judges[check.judge]); check.on && model != "" {
			models = append(models, model)
		}
	}
	slices.Sort(models)
	return slices.Compact(models)
}
