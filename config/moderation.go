package config

import (
	"strings"

	"plumbline/ground"
)

func (c *Config) validateModeration(found *problems) {
	check := c.Checks.Moderation
	validateResponses(found, "checks.moderation.input", check.Input, nil)
	validateResponses(found, "checks.moderation.output", check.Output, nil)
	for key, text := range map[string]string{"support_message": check.SupportMessage, "block_message": check.BlockMessage} {
		if strings.TrimSpace(text) == "" {
			found.add("checks.moderation."+key, "is empty; write the reply, or remove the key")
		}
	}
}

func (c *Config) validateAgentModeration(found *problems, path string, agent Agent) {
	if agent.Audience == Public && !orDefault(agent.Checks.Moderation, true) {
		found.add(path+".checks.moderation", "a public agent is always moderated; remove the key")
	}
	validateResponses(found, path+".moderation.input", agent.Moderation.Input, c.Checks.Moderation.Input)
	validateResponses(found, path+".moderation.output", agent.Moderation.Output, c.Checks.Moderation.Output)
}

func validateResponses(found *problems, path string, responses, platform Responses) {
	for _, category := range ground.Categories {
		response, set := responses[category]
		switch {
		case response == ground.Support && category != ground.SelfHarm:
			found.add(path+"."+string(category), "support is for self_harm only; use off, flag or block")
		case set && platform[category].Tighter(response):
			found.add(path+"."+string(category), "an agent may only tighten the platform's action, which is %s", platform[category])
		}
	}
}

// Responses returns the platform's responses as the agent tightens them.
func (c *Config) Responses(agent Settings) Actions {
	return Actions{
		Input:  tightened(c.Checks.Moderation.Input, agent.Moderation.Input),
		Output: tightened(c.Checks.Moderation.Output, agent.Moderation.Output),
	}
}

func tightened(platform, agent Responses) Responses {
	responses := make(Responses, len(platform))
	for category, response := range platform {
		if responses[category] = response; agent[category].Tighter(response) {
			responses[category] = agent[category]
		}
	}
	return responses
}
