package config

import (
	"cmp"
	"os"
	"strings"
)

// Flags are the command line's say. Each one that is set wins over the file.
type Flags struct {
	Listen string
	// Upstream is the base URL of the upstream named "default".
	Upstream string
	// Model goes to every agent.
	Model                   string
	DataDir                 string
	AllowNetworkWithoutKeys bool
}

func (c *Config) applyFlags(flags Flags, found *problems) {
	if flags.Listen != "" {
		c.Listen = flags.Listen
		delete(found.lines, "listen")
	}
	c.DataDir = cmp.Or(absolute(".", flags.DataDir), c.DataDir)
	c.AllowNetworkWithoutKeys = c.AllowNetworkWithoutKeys || flags.AllowNetworkWithoutKeys
	for name, agent := range c.Agents {
		agent.Model = cmp.Or(flags.Model, agent.Model)
		c.Agents[name] = agent
	}
	for name, upstream := range c.Upstreams {
		if upstream.BaseURL == "" && (name != DefaultUpstream || flags.Upstream == "") {
			found.add("upstreams."+name, "needs a base_url, such as https://api.openai.com/v1")
		}
	}
	if c.Upstreams == nil {
		c.Upstreams = map[string]Upstream{}
	}
	upstream, inFile := c.Upstreams[DefaultUpstream]
	if !inFile {
		upstream = upstreamFromEnvironment()
	}
	upstream.BaseURL = cmp.Or(flags.Upstream, upstream.BaseURL)
	if upstream.BaseURL == ExtractiveUpstream {
		upstream = Upstream{}
	}
	c.Upstreams[DefaultUpstream] = upstream
	if _, taken := c.Upstreams[ExtractiveUpstream]; !taken {
		c.Upstreams[ExtractiveUpstream] = Upstream{}
	}
}

func upstreamFromEnvironment() Upstream {
	var upstream Upstream
	upstream.setDefaults()
	upstream.BaseURL = os.Getenv("OPENAI_BASE_URL")
	upstream.APIKey = Secret(strings.TrimSpace(os.Getenv("OPENAI_API_KEY")))
	if upstream.BaseURL == "" && upstream.APIKey != "" {
		upstream.BaseURL = "https://api.openai.com/v1"
	}
	return upstream
}
