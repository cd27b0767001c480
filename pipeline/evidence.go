package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
)

// maxEchoed is the size past which a source found in the messages is listed in
// the result without its text. It is judged whole all the same.
const maxEchoed = 16 << 10

// gatherFound adds the app's unnumbered context and the tools' results to the sources
// that stand in the messages, numbered after all the others.
func (t *turn) gatherFound() {
	last := len(t.brought)
	for _, source := range slices.Concat(t.sources, t.found) {
		last = max(last, source.N)
	}
	for i, source := range slices.Concat(t.context, t.toolResults()) {
		source.N = last + i + 1
		t.found = append(t.found, source)
	}
}

func (t *turn) toolResults() (passages []ground.Passage) {
	if !slices.Contains(t.agent.Evidence, config.FromTools) {
		return nil
	}
	for _, result := range t.request.ToolResults() {
		if t.omitted[result.Message] || strings.TrimSpace(result.Text) == "" {
			continue
		}
		passages = append(passages, ground.Passage{
			Role: ground.Evidence, Document: "tool:" + cmp.Or(result.Name, "unnamed"), Text: result.Text,
			Provenance: ownProvenance(result.Text, t.agent.DefaultProvenance),
			Truncated:  endsTruncated(result.Text) || brokenJSON(result.Text),
		})
	}
	return passages
}

// ownProvenance reads the class that a tool gives its record. It can only lower
// the default: a tool may be relaying a stranger's JSON.
func ownProvenance(text string, fallback ground.Provenance) ground.Provenance {
	order := []ground.Provenance{ground.Sealed, ground.Signed, ground.Declared, ground.External}
	if own := ground.Provenance(gjson.Get(text, "provenance").Str); slices.Index(order, own) > slices.Index(order, fallback) {
		return own
	}
	return fallback
}

var truncationMark = regexp.MustCompile(`(?i)(?:` +
	`[\[(<{][^\[(<{]{0,60}\b(?:truncated|omitted|cut off|clipped|snip|\d+ more \w+)\b[^\])>}]{0,60}[\])>}]|` +
	`(?:\.\.\.|…|\n)\s*-*\s*(?:(?:output|results?|response|content|text) (?:was |is |has been )?)?truncated\b.{0,60}|` +
	`(?:\.\.\.|…)\s*(?:and )?\d+ more\b.{0,30}|\[(?:\.\.\.|…)\]|"truncated":\s*true)[\s."'\]}…-]*$`)

// endsTruncated reports whether a text ends in a mark that says it was cut short.
func endsTruncated(text string) bool {
	const tail = 200
	end := text[max(len(text)-tail, 0):]
	return truncationMark.MatchString(end) && !strings.Contains(strings.ReplaceAll(end, " ", ""), `"truncated":false`)
}

// brokenJSON reports whether a tool's record stops in the middle, or trails off in dots.
func brokenJSON(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") {
		return true
	}
	opens := strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, "[{") || strings.HasPrefix(text, "{\n") || strings.HasPrefix(text, "[\n")
	return opens && !strings.HasSuffix(text, "}") && !strings.HasSuffix(text, "]")
}

// considered totals the evidence that the claims were checked against.
func considered(sources []ground.Passage) *ground.Considered {
	total := &ground.Considered{Sources: len(sources)}
	for _, source := range sources {
		total.Chars += utf8.RuneCountInString(source.Text)
		total.Truncated = total.Truncated || source.Truncated
	}
	return total
}

// listedSources returns the turn's sources as the result shows them.
func (t *turn) listedSources() []ground.Passage {
	listed := slices.Concat(t.sources, t.found)
	for i := len(t.sources); i < len(listed); i++ {
		if len(listed[i].Text) > maxEchoed {
			listed[i].Text = ""
		}
	}
	return listed
}

// userWords joins all that the user has said.
func (t *turn) userWords() string {
	var said []string
	for i, message := range t.request.Messages {
		if message.Role == openai.User && !t.omitted[i] {
			said = append(said, t.said(message))
		}
	}
	return strings.Join(said, "\n\n")
}
