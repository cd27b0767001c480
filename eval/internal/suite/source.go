package suite

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"plumbline/internal/textfile"
)

func (r *reader) source(v value) (s Source) {
	before := len(r.problems)
	if v.Kind == yaml.ScalarNode {
		r.text(&s.Text)(v)
	} else {
		r.sourceObject(v, &s)
	}
	if len(r.problems) == before && strings.TrimSpace(s.Text) == "" {
		r.fail(v, "a source needs text, passage or file, and it may not be empty")
	}
	return s
}

func (r *reader) sourceObject(v value, s *Source) {
	var file string
	once := func(into *string) func(value) {
		return func(v value) {
			if s.Text != "" || file != "" {
				r.fail(v, "give only one of text, passage and file")
			}
			r.text(into)(v)
		}
	}
	r.mapping(v, fields{
		"document": r.text(&s.Document), "title": r.text(&s.Title), "version": r.text(&s.Version),
		"effective": r.text(&s.Effective), "superseded": r.boolean(&s.Superseded), "section": r.text(&s.Section),
		"page": r.integer(&s.Page), "provenance": r.text(&s.Provenance), "url": r.text(&s.URL),
		"text": once(&s.Text), "passage": once(&s.Text), "file": once(&file),
	})
	if file == "" {
		return
	}
	if s.Document == "" {
		s.Document = filepath.Base(file)
	}
	var err error
	if s.Text, err = r.file(file); err != nil {
		r.fail(v.at("file"), "%v", err)
	}
}

// file reads a source's text once, however many cases name it.
func (r *reader) file(name string) (string, error) {
	if text, ok := r.files[name]; ok {
		return text, nil
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.path), path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text := string(textfile.ToUTF8(raw))
	if strings.HasPrefix(text, "%PDF-") || strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		return "", &fs.PathError{Op: "read", Path: path, Err: errNotText}
	}
	r.files[name] = text
	return text, nil
}
