package document

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// clean gives text that a parser has unescaped the form of a decoded file.
func clean(text string) string { return norm.NFC.String(tidy.Replace(text)) }

// look is the formatting that bears on what text means.
type look struct{ bold, struck, raised bool }

// flow gathers the formatted runs of one paragraph as lines of plain text.
type flow struct {
	lines  []line
	text   strings.Builder
	last   look
	strong int
	// plain is set once the line has text that is not bold.
	plain bool
}

func (f *flow) write(text string, l look) {
	if strings.TrimSpace(text) == "" {
		f.text.WriteString(text)
		f.last.raised = f.last.raised && text == ""
		return
	}
	if l.struck != f.last.struck {
		f.text.WriteString("~~")
	}
	if l.raised && !f.last.raised {
		f.text.WriteString("^")
	}
	f.text.WriteString(text)
	if f.last, f.plain = l, f.plain || !l.bold; !f.plain {
		f.strong = f.text.Len()
	}
}

func (f *flow) endLine() {
	if f.last.struck {
		f.text.WriteString("~~")
	}
	raw := f.text.String()
	if text := squeeze(clean(raw)); text != "" {
		f.lines = append(f.lines, line{text: text, strong: min(len(text), len(squeeze(clean(raw[:f.strong]))))})
	}
	*f = flow{lines: f.lines}
}

// take returns the paragraph's blocks, and starts the next.
func (f *flow) take() []Block {
	f.endLine()
	lines := f.lines
	f.lines = nil
	return joinLines(lines)
}

// takeWhole is take for a paragraph that is one block whatever its lines begin with.
func (f *flow) takeWhole() Block {
	f.endLine()
	var block Block
	parts := make([]string, len(f.lines))
	for i, l := range f.lines {
		if parts[i] = l.text; i == 0 {
			block.Strong = l.strong
		}
	}
	block.Text, f.lines = strings.Join(parts, " "), nil
	return block
}

func joinText(blocks []Block) string {
	parts := make([]string, len(blocks))
	for i, block := range blocks {
		parts[i] = block.Text
	}
	return strings.Join(parts, " ")
}

// maxRepeated bounds what a small file can grow by, as its headers, keys and merged cells are repeated.
const maxRepeated = 64 << 20

var errRepeated = fmt.Errorf("repeating the file's headers, keys, numbers and merged cells takes more than %d MiB", maxRepeated>>20)

// repeats counts the bytes that a reader has repeated.
type repeats int

// add reports whether n more bytes are within the limit.
func (r *repeats) add(n int) bool {
	*r = min(*r+repeats(n), maxRepeated+1)
	return *r <= maxRepeated
}

func (r *repeats) err() error {
	if *r > maxRepeated {
		return errRepeated
	}
	return nil
}
