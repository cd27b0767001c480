package document

import (
	"regexp"

	"github.com/goccy/go-yaml"
)

var (
	// The first entry must be a key: a document may also open with a rule.
	frontMatter = regexp.MustCompile(`^\s*(?:---|\+\+\+)[ \t]*\n((?:(?:#.*)?\n)*[\w"'.-]+[ \t]*[:=](?s:.*?)\n)(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|$)`)
	titleEntry  = regexp.MustCompile(`(?mi)^title[ \t]*[:=][ \t]*(.*(?:\n[ \t]+.*)*)`)
)

// splitFrontMatter returns the title in YAML or TOML front matter, and the text after it.
func splitFrontMatter(text string) (title, body string) {
	match := frontMatter.FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	// Only this entry is parsed, so a fault in another does not cost the title.
	if entry := titleEntry.FindStringSubmatch(match[1]); entry != nil {
		title = entry[1]
		var value any
		if len(title) <= 2*maxName && yaml.Unmarshal([]byte(title), &value) == nil {
			if parsed, ok := value.(string); ok {
				title = parsed
			}
		}
	}
	return squeeze(title), text[len(match[0]):]
}
