// Package document reads files of every supported format into one list of
// blocks. It knows nothing of sections or passages.
package document

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"plumbline/retrieval/internal/edition"
)

// Kind says what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item
	Row
	// Verbatim is code or a comment: text in which a number never opens a section.
	Verbatim
)

// Block is one piece of a document, as plain text.
type Block struct {
	Kind Kind
	// Level is a heading's level, from 1, or the number of lists around any other block.
	Level int
	// Text begins, for a numbered item, with its number as a reader sees it.
	// For a row, it names each cell by its column's header.
	Text string
	// Strong counts the bytes at the start of Text that are set in bold.
	Strong int
	// Page counts from 1; it is zero in a format without pages.
	Page int
}

// Document is the content of one file.
type Document struct {
	// Unread, if set, says which part of the file could not be read.
	Unread  string
	Title   string
	Edition edition.Edition
	Blocks  []Block
	// Records take the place of Blocks in a file of unrelated entries.
	Records []Record
}

// Record is an entry that shares no passage with its neighbours.
type Record struct {
	ID, Title string
	Blocks    []Block
}

var readers = map[string]func(data []byte) (Document, error){
	".md":       decoded(readMarkdown),
	".markdown": decoded(readMarkdown),
	".txt":      decoded(readText),
	".pdf":      readPDF,
	".docx":     readDOCX,
	".html":     readHTML,
	".htm":      readHTML,
	".csv":      readCSV,
	".tsv":      readCSV,
	".jsonl":    readJSON,
	".ndjson":   readJSON,
	".json":     readJSON,
	".text":     decoded(readText),
}

// Supported returns an error unless a file of this name can be read.
func Supported(name string) error {
	if readers[suffix(name)] != nil {
		return nil
	}
	if suffix(name) == ".doc" {
		return errOldWord
	}
	known := strings.Join(slices.Sorted(maps.Keys(readers)), ", ")
	return fmt.Errorf("unsupported file type %q (supported: %s)", path.Ext(name), known)
}

// Read parses a file in the format that its slash-separated name gives.
func Read(name string, data []byte) (Document, error) {
	if err := Supported(name); err != nil {
		return Document{}, err
	}
	doc, err := readers[suffix(name)](data)
	if err != nil {
		return Document{}, err
	}
	if len(doc.Blocks) == 0 && len(doc.Records) == 0 {
		return Document{}, errors.New("the file has no text")
	}
	if doc.Title == "" {
		doc.Title = fallbackTitle(name, doc.Blocks)
	}
	doc.Title = Name(doc.Title)
	return doc, nil
}

func suffix(name string) string { return strings.ToLower(path.Ext(name)) }

func fallbackTitle(name string, blocks []Block) string {
	for _, block := range blocks {
		if block.Kind == Heading {
			return block.Text
		}
	}
	return strings.TrimSuffix(path.Base(name), path.Ext(name))
}

// maxName bounds text that is repeated in many passages.
const maxName = 200

// Name shortens a title, heading or column header to 200 bytes, and marks the cut.
func Name(text string) string {
	if len(text) <= maxName {
		return text
	}
	return strings.ToValidUTF8(text[:maxName], "") + "…"
}

// table turns rows of cells into blocks that each stand alone.
func table(header []string, rows [][]string) []Block {
	var blocks []Block
	named := make([]bool, len(header))
	for _, cells := range rows {
		var parts []string
		for i, cell := range cells {
			if cell == "" {
				continue
			}
			if i < len(header) && header[i] != "" {
				cell, named[i] = Name(header[i])+": "+cell, len(header[i]) <= maxName
			}
			parts = append(parts, cell)
		}
		blocks = append(blocks, Block{Kind: Row, Text: strings.Join(parts, "; ")})
	}
	// A header that no row carries would otherwise be lost.
	var rest []string
	for i, name := range header {
		if !named[i] && name != "" {
			rest = append(rest, name)
		}
	}
	blocks = slices.Insert(blocks, 0, Block{Kind: Row, Text: strings.Join(rest, "; ")})
	return slices.DeleteFunc(blocks, func(b Block) bool { return b.Text == "" })
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
