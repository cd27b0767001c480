package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// validate holds the rules that involve more than one value.
func (c *Config) validate(found *problems) {
	c.validateListen(found)
	c.validateKeys(found)
	c.validateJudges(found)
	c.validateModeration(found)
	c.validateRetrieval(found)
	c.validateLimits(found)
	c.validateServing(found)
	c.validateIndex(found)
	if c.DataDir == "" {
		found.add("data_dir", "is empty; name a folder, or remove the key")
	}
	if c.Checks.Citations.AutoAccept <= 0.5 {
		found.add("checks.citations.auto_accept", "must be above 0.5, or enforce would act on a coin toss; the default is 0.8")
	}
	for _, name := range names(c.Upstreams) {
		if base := c.Upstreams[name].BaseURL; base != "" {
			validateURL(found, "upstreams."+name+".base_url", base)
		}
	}
	for _, name := range names(c.Agents) {
		c.validateAgent(found, name)
	}
	if c.DefaultAgent != "" {
		mustName(found, "default_agent", "agent", c.DefaultAgent, c.Agents)
	}
}

func (c *Config) validateKeys(found *problems) {
	for i, key := range c.Keys {
		path := fmt.Sprintf("keys[%d]", i)
		switch {
		case key.Name == "":
			found.add(path, "needs a name, such as name: shop")
		case key.Key == "":
			found.add(path, `needs a key, such as key: "${SHOP_KEY}"`)
		case slices.ContainsFunc(c.Keys[:i], func(k Key) bool { return k.Name == key.Name }):
			found.add(path+".name", "%q names an earlier key too; give each its own name", key.Name)
		case slices.ContainsFunc(c.Keys[:i], func(k Key) bool { return k.Key == key.Key }):
			found.add(path+".key", "is the same secret as an earlier key's; give each its own")
		}
		for j, agent := range key.Agents {
			mustName(found, fmt.Sprintf("%s.agents[%d]", path, j), "agent", agent, c.Agents)
		}
	}
}

var agentName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

func (c *Config) validateAgent(found *problems, name string) {
	agent, path := c.Agents[name], "agents."+name
	if !agentName.MatchString(name) {
		found.add(path, "an agent's name goes in URLs; use letters, digits, dots, dashes and underscores")
	}
	mustName(found, path+".upstream", "upstream", agent.Upstream, c.Upstreams)
	if strings.TrimSpace(agent.Refusal) == "" {
		found.add(path+".refusal", "is empty; write the reply, or remove the key")
	}
	if agent.Audience == Public && agent.Release == Live {
		found.add(path+".release", "a public agent's answers are held back; use whole or sentence")
	}
	if agent.Audience == Public && slices.Contains(agent.Evidence, FromPrompt) {
		found.add(path+".evidence", "a public agent takes no sources from its caller; remove prompt")
	}
	if agent.InlineMarks && agent.Release == Live {
		found.add(path+".inline_marks", "a mark must wait for its verdict; use release: sentence or whole")
	}
	if agent.Anonymous && agent.Audience != Public {
		found.add(path+".anonymous", "only a public agent can be anonymous; add audience: public")
	}
	c.validateAgentChecks(found, name)
	for i, source := range agent.Sources {
		validateSource(found, fmt.Sprintf("%s.sources[%d].path", path, i), source)
	}
}

// validateAgentChecks holds the rules that an override could break.
func (c *Config) validateAgentChecks(found *problems, name string) {
	path := "agents." + name
	c.validateAgentModeration(found, path, c.Agents[name])
	settings, _ := c.Settings(name)
	if err := c.Ceilings(settings); err != nil {
		for line := range strings.Lines(err.Error()) {
			found.add(path, "%s", strings.TrimSpace(line))
		}
	}
}

func validateSource(found *problems, path string, source Source) {
	if source.FS != nil {
		return
	}
	if source.URL != "" {
		validateURL(found, strings.TrimSuffix(path, "path")+"url", source.URL)
	}
	_, err := os.Stat(source.Path)
	switch {
	case source.Path == "":
		found.add(path, "is missing; name a folder of documents")
	case errors.Is(err, fs.ErrNotExist) && found.file != "":
		found.add(path, "%s does not exist; a relative path starts at this file's folder", source.Path)
	case errors.Is(err, fs.ErrNotExist):
		found.add("", "the documents folder %s does not exist", source.Path)
	case err != nil:
		found.add(path, "%v", err)
	}
}

func validateURL(found *problems, path, text string) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		found.add(path, "is not an http or https URL, such as http://127.0.0.1:11434/v1")
	}
}

func mustName[T any](found *problems, path, kind, name string, defined map[string]T) {
	if _, ok := defined[name]; !ok {
		found.add(path, "no %s is named %q; %s", kind, name, suggest(name, names(defined)))
	}
}

func names[T any](defined map[string]T) []string { return slices.Sorted(maps.Keys(defined)) }
