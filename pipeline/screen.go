package pipeline

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
)

// screenedAtOnce bounds the exchanges of one conversation that are screened side by side.
const screenedAtOnce = 8

// screenInput screens every exchange. The newest decides the turn; an earlier
// one that may not pass is left out whole, so that roles and tool calls still pair up.
func (t *turn) screenInput(ctx context.Context) {
	exchanges := t.exchanges()
	screenings := make([]ground.Screening, len(exchanges))
	var group errgroup.Group
	group.SetLimit(screenedAtOnce)
	ctx, end := t.judged(ctx, stageInput, t.config.Checks.Moderation.Judge)
	// The timeout is for the whole conversation, so the newest goes first.
	ctx, cancel := context.WithTimeout(ctx, t.config.Checks.Moderation.Timeout)
	defer cancel()
	for i, exchange := range slices.Backward(exchanges) {
		group.Go(func() error {
			screenings[i] = t.screenExchange(ctx, exchange)
			return nil
		})
	}
	_ = group.Wait() // Failures are in the screenings.
	end(firstFailure(screenings, func(s ground.Screening) ground.Failure { return s.Unchecked }))
	t.omitted = map[int]bool{}
	for i, exchange := range exchanges {
		decided := t.decide(screenings[i])
		if i == len(exchanges)-1 {
			t.input, t.decision = &screenings[i], decided
		} else if decided != nil {
			for _, index := range exchange {
				t.omitted[index] = true
			}
		}
	}
}

func (t *turn) screenExchange(ctx context.Context, exchange []int) ground.Screening {
	var texts []string
	nonText := false
	for _, index := range exchange {
		message := t.request.Messages[index]
		texts, nonText = append(texts, message.Text(), message.Calls()), nonText || message.HasMedia()
	}
	screening := t.bench.moderator.Screen(ctx, t.responses.Input, texts...)
	screening.MediaUnread = nonText
	return screening
}

// exchanges groups the indexes of the messages, each user turn with all that
// follows it. System messages are the app's own, and in none.
func (t *turn) exchanges() (exchanges [][]int) {
	for i, message := range t.request.Messages {
		if message.Instructs() {
			continue
		}
		if message.Role == openai.User || len(exchanges) == 0 {
			exchanges = append(exchanges, nil)
		}
		exchanges[len(exchanges)-1] = append(exchanges[len(exchanges)-1], i)
	}
	return exchanges
}

// decide returns what replaces text that may not pass, or nil.
func (t *turn) decide(screening ground.Screening) *decision {
	check := t.config.Checks.Moderation
	switch {
	case screening.Action == ground.Support:
		return &decision{ground.SupportMessage, ground.Moderated, check.SupportMessage}
	case screening.Action == ground.Withhold:
		return &decision{ground.Blocked, ground.Moderated, check.BlockMessage}
	case screening.Unchecked != "" && (t.public() || check.OnError == config.FailClosed):
		return &decision{ground.Blocked, ground.ModerationUnavailable, check.BlockMessage}
	default:
		return nil
	}
}

// screenOutput screens all that a choice has written, if that has grown. Text
// that is already with the client can only be flagged.
func (t *turn) screenOutput(ctx context.Context, d *draft) {
	size := d.written.Len() + d.aside.Len()
	if !t.agent.Moderated || t.decision != nil || d.withheld != nil || d.output != nil && size == d.screened {
		return
	}
	ctx, end := t.judged(ctx, stageOutput, t.config.Checks.Moderation.Judge)
	screening := t.bench.moderator.Screen(ctx, t.responses.Output, d.written.String(), openai.Unescape(d.aside.String()))
	end(screening.Unchecked)
	d.output, d.screened = &screening, size
	if !d.live {
		d.withheld = t.decide(screening)
		return
	}
	for category, harm := range screening.Categories {
		if harm.Action != "" {
			harm.Action, screening.Action = ground.Flag, ground.Flag
			screening.Categories[category] = harm
		}
	}
}

func (t *turn) moderationReport(d *draft) *ground.Moderation {
	if !t.agent.Moderated {
		return nil
	}
	moderator := t.bench.moderator
	return &ground.Moderation{
		Provider: moderator.Name(), Input: t.input, Output: d.output,
		NotCovered: moderator.NotCovered(t.responses, t.input, d.output),
	}
}

// warnOfGaps tells the operator which categories go unjudged.
func (p *Pipeline) warnOfGaps() {
	for name := range p.config.Agents {
		agent, _ := p.config.Settings(name)
		if !agent.Moderated {
			continue
		}
		if gaps := p.bench.moderator.NotCovered(p.config.Responses(agent), nil, nil); len(gaps) > 0 {
			p.log.Warn("moderation categories not covered", "agent", name, "provider", p.bench.moderator.Name(), "categories", gaps)
		}
	}
}
