package document

import (
	"regexp"

	"github.com/goccy/go-yaml"
)

var (
	// The first entry must be a key: a document may also open with a rule.
	frontMatter = regexp.MustCompile(`^\s*(?:---|\+\+\+)[ \t]*\n((?:(?:#.*)?\n)*(?:[\w"'.-]+|(?i:effective|valid|superseded) \w+)[ \t]*[:=](?s:.*?)\n)(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|$)`)
	titleEntry  = regexp.MustCompile(`(?mi)^title[ \t]*[:=][ \t]*(.*(?:\n[ \t]+.*)*)`)
)

// splitFrontMatter returns YAML or TOML front matter, and the text after it.
func splitFrontMatter(text string) (matter, body string) {
	match := frontMatter.FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return match[1], text[len(match[0]):]
}

// readTitle parses only its own entry, so a fault in another does not cost the title.
func readTitle(matter string) string {
	entry := titleEntry.FindStringSubmatch(matter)
	if entry == nil {
		return ""
	}
	title := entry[1]
	var value any
	if len(title) <= 2*maxName && yaml.Unmarshal([]byte(title), &value) == nil {
		if parsed, ok := value.(string); ok {
			title = parsed
		}
	}
	return squeeze(title)
}
