package config

import "testing"

func TestBadLimitsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`trusted_proxies: [10.0.0.0/8, "::1", lb.internal]`:                  "trusted_proxies[2]",
		`agents: {a: {per_address: {concurrent: 1}}}`:                        "only a public agent",
		`agents: {a: {cors: ["https://example.com"]}}`:                       "only a public agent",
		`agents: {a: {audience: public, per_address: {monthly_budget: 1}}}`:  "keeps no addresses",
		`agents: {a: {audience: public, cors: ["*"]}}`:                       "not an origin",
		`agents: {a: {audience: public, cors: ["null"]}}`:                    "not an origin",
		`agents: {a: {audience: public, cors: ["https://*.example.com"]}}`:   "not an origin",
		`agents: {a: {audience: public, cors: ["https://example.com/"]}}`:    "not an origin",
		`agents: {a: {audience: public, cors: ["https://example.com:443"]}}`: "not an origin",
	} {
		wantError(t, text, 1, want)
	}
}

func TestOnlyPublicAgentsAreLimitedByAddress(t *testing.T) {
	cfg := mustLoad(t, `agents: {inside: {}, public: {audience: public}, free: {audience: public, per_address: {}}}`)
	for name, want := range map[string]Allowance{"inside": {}, "public": {RequestsPerMinute: 120, Concurrent: 16}, "free": {}} {
		if got := cfg.Agents[name].AddressLimits(); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
