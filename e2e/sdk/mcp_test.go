package sdk

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
)

func TestPythonMCPClient(t *testing.T) {
	server := harness.Start(t, "keys: [{name: tools, key: key-tools}]")
	for transport, args := range map[string][]string{"stdio": {harness.Binary(t)}, "http": {server.URL + "/mcp", "key-tools"}} {
		t.Run(transport, func(t *testing.T) {
			out := runPython(t, "mcp_tools.py", args...)
			for path, want := range map[string]string{
				"descriptions.#":                            "4",
				"grounding_sgi.method":                      "sgi",
				"grounding_dgi.method":                      "dgi",
				"grounding_check.check":                     "Supported",
				"grounding_claims.claims.0.verdict":         "supported",
				"grounding_claims.claims.1.verdict":         "not_supported",
				"grounding_claims.claims.1.findings.0.kind": "number_mismatch",
				"failed": "true",
			} {
				if got := gjson.Get(out, path).String(); got != want {
					t.Errorf("%s is %q, want %q in %s", path, got, want, out)
				}
			}
			for _, description := range gjson.Get(out, "descriptions").Array() {
				if !strings.Contains(description.Str, "Never report a pass as verified or accurate") {
					t.Errorf("no caveat in %q", description.Str)
				}
			}
		})
	}
}
