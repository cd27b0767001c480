package document

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	bullet    = regexp.MustCompile(`^[-*+•◦▪] +`)
	numbering = regexp.MustCompile(`^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})\)|(?:\d{1,3}|[a-z]|[ivx]{1,5})\.) `)
	clause    = regexp.MustCompile(`^(?:(?:§ ?|Section |Article )\d[\d.]*[.:]?|\d{1,3}(?:\.\d{1,3})+\.?|[A-Z]\.) [\p{Lu}"“(]`)
	finished  = regexp.MustCompile(`(?:[.:;,!?]["”’)]?|[;,] (?:and|or))$`)
	underline = regexp.MustCompile(`^(?:={3,}|-{3,})$`)
)

// shortLine is the length under which a line was ended by its writer, not by wrapping.
const shortLine = 50

// line is one line of a paragraph, with its bold opening and its indent.
type line struct {
	text           string
	strong, indent int
}

// joinLines mends wrapped lines, and starts a block wherever a line opens an
// item or a clause that the format itself does not mark.
func joinLines(lines []line) []Block {
	var blocks []Block
	var indents []int
	for start := 0; start < len(lines); {
		first := lines[start]
		parts := []string{first.text}
		for start++; start < len(lines) && !opensBlock(first, lines[start-1], lines[start]); start++ {
			parts = append(parts, lines[start].text)
		}
		block := Block{Text: strings.Join(parts, " "), Strong: first.strong}
		mark := bullet.FindString(block.Text)
		if mark != "" || numbering.MatchString(block.Text) {
			for len(indents) > 0 && indents[len(indents)-1] >= first.indent {
				indents = indents[:len(indents)-1]
			}
			indents = append(indents, first.indent)
			block.Kind, block.Level = Item, len(indents)
			block.Text, block.Strong = block.Text[len(mark):], max(0, block.Strong-len(mark))
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func opensBlock(first, previous, next line) bool {
	isItem := func(l line) bool { return bullet.MatchString(l.text) || numbering.MatchString(l.text) }
	if !isItem(next) && !clause.MatchString(next.text) {
		// A short numbered line above a new sentence is a title.
		return first == previous && len(first.text) < shortLine && unicode.IsUpper([]rune(next.text)[0]) &&
			(numbering.MatchString(first.text) || clause.MatchString(first.text))
	}
	return next.strong > 0 || len(previous.text) < shortLine || finished.MatchString(previous.text) ||
		first == previous && isItem(first) && isItem(next) && first.indent == next.indent && first.text[0] != '('
}

// readText reads plain text. Its headings are short lines that are underlined,
// or that stand alone in capitals.
func readText(text string) (Document, error) {
	var doc Document
	var lines []line
	for raw := range strings.Lines(text + "\n\n") {
		content := squeeze(raw)
		switch {
		case underline.MatchString(content) && len(lines) == 1 && len(lines[0].text) <= maxName:
			level := 1
			if content[0] == '-' {
				level = 2
			}
			doc.Blocks = append(doc.Blocks, Block{Kind: Heading, Level: level, Text: lines[0].text})
		case content != "" && !underline.MatchString(content):
			lines = append(lines, line{text: content, indent: len(raw) - len(strings.TrimLeft(raw, " \t"))})
			continue
		case len(lines) == 1 && isCapitalHeading(lines[0].text):
			doc.Blocks = append(doc.Blocks, Block{Kind: Heading, Level: 2, Text: lines[0].text})
		default:
			doc.Blocks = append(doc.Blocks, joinLines(lines)...)
		}
		lines = lines[:0]
	}
	return doc, nil
}

func isCapitalHeading(text string) bool {
	return len(text) <= 80 && text == strings.ToUpper(text) && text != strings.ToLower(text) &&
		!finished.MatchString(text) && !bullet.MatchString(text)
}
