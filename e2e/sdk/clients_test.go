package sdk

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

// way is one manner of calling: a client, a route, and create, iterate or helper.
type way struct{ client, route, style string }

func (w way) String() string  { return w.client + "/" + w.route + "/" + w.style }
func (w way) streams() bool   { return w.style != "create" }
func (w way) retrieves() bool { return w.client == "langchain" || w.client == "llamaindex" }
func (w way) onlyAsks() bool  { return !w.retrieves() }

func ways(client string, routes []string, styles ...string) (all []way) {
	for _, route := range routes {
		for _, style := range styles {
			all = append(all, way{client, route, style})
		}
	}
	return all
}

var (
	chatOnly   = []string{"chat"}
	bothRoutes = []string{"chat", "responses"}
	official   = ways("openai", bothRoutes, "create", "iterate", "helper")
)

func TestPythonClients(t *testing.T) {
	testClients(t, drivePython, "python", slices.Concat(official,
		ways("langchain", chatOnly, "create", "iterate"), ways("llamaindex", chatOnly, "create", "iterate")))
}

func TestNodeClients(t *testing.T) {
	testClients(t, driveNode, "js", slices.Concat(official, ways("aisdk", bothRoutes, "create", "iterate")))
}

func TestGoClient(t *testing.T) {
	testClients(t, driveGo, "go", ways("go-openai", chatOnly, "create", "iterate"))
}

// testClients puts each way through each scenario, and runs the manual's snippets in that language.
func testClients(t *testing.T, drive driver, language string, ways []way) {
	t.Parallel()
	server := serveScenarios(t)
	var calls []call
	var checks []func(seen)
	for _, w := range ways {
		for _, s := range scenarios {
			if s.only != nil && !s.only(w) {
				continue
			}
			agent := s.agent
			if w.retrieves() {
				agent += "-app"
			}
			calls = append(calls, call{Way: w.String(), BaseURL: server.URL + "/agents/" + agent + "/v1", Question: s.question, Tool: s.tool != "", Stream: w.streams()})
			checks = append(checks, func(got seen) { t.Run(w.String()+"/"+s.name, func(t *testing.T) { s.check(t, w, got) }) })
		}
	}
	for i, code := range snippets(t, language) {
		calls = append(calls, call{Way: "snippet", Code: strings.ReplaceAll(code, "http://127.0.0.1:8787", server.URL)})
		checks = append(checks, func(got seen) {
			t.Run(fmt.Sprint("snippet ", i+1), func(t *testing.T) {
				equal(t, "the error", got.Error, "")
				equal(t, "the output", got.Text, snippets(t, "text")[0])
			})
		})
	}
	for i, got := range drive(t, calls) {
		checks[i](got)
	}
}

func snippets(t *testing.T, language string) (blocks []string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "clients.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) == 0 {
		t.Fatalf("docs/clients.md has no %s block", language)
	}
	return blocks
}

func (s scenario) check(t *testing.T, w way, got seen) {
	if s.fails != "" {
		if !strings.Contains(got.Error, s.fails) || s.status != 0 && got.Status != s.status {
			t.Errorf("got error %q with status %d, want %q with %d", got.Error, got.Status, s.fails, s.status)
		}
		return
	}
	if got.Error != "" {
		t.Fatal(got.Error)
	}
	if w.client == "langchain" {
		s.text = unmarked(s.text)
	}
	equal(t, "the text", got.Text, s.text)
	equal(t, "the finish", got.Finish, w.spell(s.finish))
	equal(t, "the tool call", got.Tool, s.tool)
	if w.streams() {
		equal(t, "the deltas", got.Deltas, s.text)
	}
	if s.cites && (w.client == "openai" || w.client == "aisdk") {
		equal(t, "the links", strings.Join(slices.Compact(got.URLs), " "), sourceURL+"/rules.md")
	}
	if w.client == "openai" && w.route == "responses" && w.streams() {
		s.checkEvents(t, got.Events)
	}
	result := harness.ParseResult(t, string(got.Result))
	var verdicts []string
	for _, claim := range result.Claims {
		verdicts = append(verdicts, claim.Verdict.String())
	}
	equal(t, "the action", result.Action, s.action)
	equal(t, "the verdicts", strings.Join(verdicts, " "), s.verdicts)
}

// spell gives a chat finish reason as this way reports it.
func (w way) spell(finish string) string {
	switch {
	case w.client == "aisdk":
		return strings.ReplaceAll(finish, "_", "-")
	case w.route == "responses" && finish != "content_filter":
		return "completed"
	default:
		return finish
	}
}

// checkEvents wants events numbered from 0 without a gap, and a message's whole sequence.
func (s scenario) checkEvents(t *testing.T, events [][2]any) {
	t.Helper()
	var types []string
	for i, event := range events {
		equal(t, fmt.Sprint("the number of ", event[1]), event[0], any(float64(i)))
		types = append(types, strings.TrimPrefix(fmt.Sprint(event[1]), "response."))
	}
	item := `output_item.added content_part.added (output_text.delta )+(output_text.annotation.added )*output_text.done content_part.done output_item.done`
	if s.tool != "" {
		item = `output_item.added function_call_arguments.delta function_call_arguments.done output_item.done`
	}
	const reasoning = `(output_item.added (reasoning_\S+ )+output_item.done )?`
	want := "^created in_progress " + reasoning + item + " (completed|incomplete)$"
	if got := strings.Join(types, " "); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("the events:\n got %s\nwant %s", got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
