package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"plumbline/eval/internal/report"
)

// Output says where a run's reports go. A file that is "" is not written.
type Output struct {
	// Summary gets the terminal summary, or the JSON report if JSON is set.
	Summary                       io.Writer
	Colour, JSON                  bool
	JSONFile, JUnitFile, HTMLFile string
}

func (o Output) checkFiles() error {
	for _, path := range []string{o.JSONFile, o.JUnitFile, o.HTMLFile} {
		if path == "" {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return fmt.Errorf("cannot write the report %s: %w", path, err)
		}
	}
	return nil
}

func (o Output) write(r report.Report) error {
	summarise := func(w io.Writer) error { return r.Terminal(w, o.Colour) }
	if o.JSON {
		summarise = r.JSON
	}
	return errors.Join(replaceFile(o.JSONFile, r.JSON), replaceFile(o.JUnitFile, r.JUnit), replaceFile(o.HTMLFile, r.HTML), summarise(o.Summary))
}

// replaceFile never leaves half a report in place.
func replaceFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content.Bytes(), 0o600) // A device or link must stay what it is.
	}
	partial := path + ".partial"
	if err := os.WriteFile(partial, content.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
