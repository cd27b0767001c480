// Package pdf recovers paragraphs and headings from the glyphs of a PDF.
package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	maxPages = 2000
	maxChars = 10_000_000
	maxTime  = 5 * time.Minute
)

var (
	errEncrypted = errors.New("the PDF is encrypted: save a copy that opens without a password")
	errCorrupt   = errors.New("the PDF is corrupt")
	errScanned   = errors.New("the PDF is scanned, or its fonts map to no text: run OCR on it first")
)

// Paragraph is a run of lines, joined.
type Paragraph struct {
	// Text has tabs between the cells of a table's row, and nowhere else.
	Text string
	// Strong counts the bytes at the start of Text that are set in bold.
	Strong int
	// Page is the one on which the paragraph begins, from 1.
	Page int
	// Heading is a heading's level, from 1, and otherwise zero.
	Heading int
	// Bullet is set for an item of a list, whose mark is left out of Text.
	Bullet bool
	// Indent is the first line's distance from the left of the page, in points.
	Indent float64
}

// File is the content of a PDF.
type File struct {
	Paragraphs []Paragraph
	// Scanned lists the pages that show something but hold no text to read.
	Scanned []int
}

// Read parses a PDF. It is safe for concurrent use; calls take turns.
func Read(data []byte) (File, error) {
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return File{}, fmt.Errorf("%w: it does not begin as a PDF does", errCorrupt)
	}
	// PDFium would read what is left of a broken download without complaint.
	if !bytes.Contains(data[bytes.LastIndex(data, []byte("endobj"))+1:], []byte("%%EOF")) {
		return File{}, fmt.Errorf("%w: its end is missing", errCorrupt)
	}
	var pages []page
	err := shared.run(maxTime, func(lib pdfium.Pdfium) (err error) {
		pages, err = readPages(lib, data)
		return err
	})
	if err != nil {
		return File{}, err
	}
	dropFurniture(pages)
	var file File
	var lines []line
	for i, p := range pages {
		body := p.lines(i + 1)
		if p.isScanned(body) {
			file.Scanned = append(file.Scanned, i+1)
		}
		lines = append(lines, body...)
	}
	if len(file.Scanned) > 0 && (len(lines) == 0 || len(file.Scanned) == len(pages)) {
		return File{}, errScanned
	}
	file.Paragraphs = paragraphs(lines)
	return file, nil
}

func readPages(lib pdfium.Pdfium, data []byte) ([]page, error) {
	doc, err := lib.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, errEncrypted
	} else if err != nil {
		return nil, fmt.Errorf("%w: its structure cannot be read", errCorrupt)
	}
	count, err := lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return nil, fmt.Errorf("%w: its pages cannot be counted", errCorrupt)
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("the PDF has more than %d pages", maxPages)
	}
	pages := make([]page, count.PageCount)
	r := pageReader{lib: lib, budget: maxChars}
	for i := range pages {
		pages[i], err = r.read(requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}})
		if r.budget < 0 {
			return nil, fmt.Errorf("the PDF has more than %d characters", maxChars)
		} else if err != nil {
			return nil, fmt.Errorf("page %d of the PDF is corrupt, or needs more than %d MiB", i+1, maxMemory>>20)
		}
	}
	return pages, nil
}
