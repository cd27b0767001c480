package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
)

// Patched applies a change such as {"checks": {"citations": "enforce"}} to an
// override. A null returns a check, or all of them, to the file's value.
func (o AgentChecks) Patched(patch []byte) (AgentChecks, error) {
	var body map[string]json.RawMessage
	if json.Unmarshal(patch, &body) != nil || len(body) != 1 || body["checks"] == nil {
		return o, errors.New(`only an agent's checks can be overridden: send {"checks": {"citations": "enforce"}}`)
	}
	var checks map[string]any
	if json.Unmarshal(body["checks"], &checks) != nil {
		return o, errors.New("checks must be an object, or null")
	}
	if checks == nil {
		return AgentChecks{}, nil
	}
	switches := map[string]**bool{"scope": &o.Scope, "passages": &o.Passages, "moderation": &o.Moderation}
	for name, value := range checks {
		on, isSwitch := value.(bool)
		switch target := switches[name]; {
		case name == "citations":
			if err := o.Citations.patch(value); err != nil {
				return o, fmt.Errorf("checks.citations: %w", err)
			}
		case target == nil && thresholdHome(name) != "":
			return o, fmt.Errorf("thresholds are platform-only: set %s in the file", thresholdHome(name))
		case target == nil:
			return o, fmt.Errorf("checks has an unknown key; %s", suggest(name, names(fieldsOf(reflect.TypeFor[AgentChecks]()))))
		case value == nil:
			*target = nil
		case isSwitch:
			*target = &on
		default:
			return o, fmt.Errorf("checks.%s must be true, false or null", name)
		}
	}
	return o, nil
}

func (m *Mode) patch(value any) error {
	switch value {
	case nil:
		*m = ""
	case false:
		*m = Off
	default:
		return setString(fmt.Sprint(value), reflect.ValueOf(m).Elem())
	}
	return nil
}

// WithOverride returns a copy in which one agent's checks are overridden, if
// that is as valid as a file would have to be.
func (c *Config) WithOverride(name string, override AgentChecks) (*Config, error) {
	agent, ok := c.Agents[name]
	if !ok {
		return nil, fmt.Errorf("no agent is named %q", name)
	}
	agent.Checks = AgentChecks{
		Scope:      cmp.Or(override.Scope, agent.Checks.Scope),
		Passages:   cmp.Or(override.Passages, agent.Checks.Passages),
		Citations:  cmp.Or(override.Citations, agent.Checks.Citations),
		Moderation: cmp.Or(override.Moderation, agent.Checks.Moderation),
	}
	changed := *c
	changed.Agents = maps.Clone(c.Agents)
	changed.Agents[name] = agent
	var found problems
	changed.validateAgentChecks(&found, name)
	return &changed, found.err()
}
