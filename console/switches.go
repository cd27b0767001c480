package console

import "plumbline/config"

var checkNames = []string{"scope", "passages", "citations", "moderation"}

// switches holds, by check, a bool, or for citations a config.Mode.
type switches map[string]any

func switchesOf(agent config.Settings) switches {
	return switches{"scope": agent.Scope, "passages": agent.Passages, "citations": agent.Citations, "moderation": agent.Moderated}
}

func switchesSet(checks config.AgentChecks) switches {
	set := switches{}
	for name, on := range map[string]*bool{"scope": checks.Scope, "passages": checks.Passages, "moderation": checks.Moderation} {
		if on != nil {
			set[name] = *on
		}
	}
	if checks.Citations != "" {
		set["citations"] = checks.Citations
	}
	return set
}

func (s switches) on(check string) bool { return s[check] != false && s[check] != config.Off }
