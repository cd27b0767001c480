package config

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// Allowance limits a key, an agent or a client address. What is zero is unlimited.
type Allowance struct {
	RequestsPerMinute int `yaml:"requests_per_minute"`
	Concurrent        int `yaml:"concurrent"`
	// MonthlyBudget is in the currency of the prices, for each calendar month in UTC.
	MonthlyBudget float64 `yaml:"monthly_budget"`
}

// Price is what one model costs.
type Price struct {
	Request          float64 `yaml:"request"`
	InputPerMillion  float64 `yaml:"input_per_million"`
	OutputPerMillion float64 `yaml:"output_per_million"`
}

// AddressLimits is what each client address is allowed of the agent. Only a public agent has any.
func (a Agent) AddressLimits() Allowance {
	if a.Audience != Public {
		return Allowance{}
	}
	return orDefault(a.PerAddress, Allowance{RequestsPerMinute: 120, Concurrent: 16})
}

// Proxies returns the networks of TrustedProxies.
func (c *Config) Proxies() (networks []netip.Prefix) {
	for _, text := range c.TrustedProxies {
		if network, ok := parseNetwork(text); ok {
			networks = append(networks, network)
		}
	}
	return networks
}

func parseNetwork(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen()), true
	}
	network, err := netip.ParsePrefix(text)
	return network, err == nil && !network.Addr().Is4In6()
}

func (c *Config) validateLimits(found *problems) {
	for i, text := range c.TrustedProxies {
		if _, ok := parseNetwork(text); !ok {
			found.add(fmt.Sprintf("trusted_proxies[%d]", i), "%q is not an address or a network, such as 10.0.0.7 or 10.0.0.0/8", text)
		}
	}
	for _, name := range names(c.Agents) {
		agent, path := c.Agents[name], "agents."+name
		switch {
		case agent.PerAddress == nil:
		case agent.Audience != Public:
			found.add(path+".per_address", "only a public agent is limited by address; add audience: public, or use limits")
		case agent.PerAddress.MonthlyBudget > 0:
			found.add(path+".per_address.monthly_budget", "the ledger keeps no addresses; put the budget in the agent's limits")
		}
		if len(agent.CORS) > 0 && agent.Audience != Public {
			found.add(path+".cors", "only a public agent can be called from a web page; add audience: public")
		}
		for i, origin := range agent.CORS {
			if !isOrigin(origin) {
				found.add(fmt.Sprintf("%s.cors[%d]", path, i),
					"%q is not an origin as browsers send it, such as https://www.example.com: no path, wildcard or default port", origin)
			}
		}
	}
}

func isOrigin(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || strings.ContainsFunc(text, func(r rune) bool { return r == '*' || r > '~' }) {
		return false
	}
	defaultPort := parsed.Scheme == "http" && parsed.Port() == "80" || parsed.Scheme == "https" && parsed.Port() == "443"
	return !defaultPort && strings.EqualFold(text, parsed.Scheme+"://"+parsed.Host)
}
