package retrieval

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"plumbline/retrieval/internal/document"
)

const maxFileSize = 16 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", maxFileSize>>20)

// source is an open folder.
type source struct {
	Folder
	// root confines reads to the folder, even if a link changes after it was checked. It is nil for Folder.FS.
	root *os.Root
	// only is set when the source is one file of root.
	only string
}

// file is a document that was found in a source.
type file struct {
	// name is the path that results show, and target the one that is read.
	name, target string
	info         fs.FileInfo
}

func openSource(folder Folder) (*source, error) {
	s := &source{Folder: folder}
	if folder.FS != nil {
		return s, nil
	}
	dir, err := filepath.EvalSymlinks(folder.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the source %s does not exist: %w", folder.Path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, fmt.Errorf("open the source %s: %w", folder.Path, err)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir, s.only = filepath.Split(dir)
	}
	if s.root, err = os.OpenRoot(filepath.Clean(dir)); err != nil {
		return nil, fmt.Errorf("open the source %s: %w", folder.Path, err)
	}
	s.FS = s.root.FS()
	return s, nil
}

func (s *source) close() {
	if s.root != nil {
		_ = s.root.Close() // nothing was written
	}
}

// walk calls visit for each file that is not hidden; cause says why it cannot be read.
func (s *source) walk(visit func(f file, cause error) error) error {
	if s.only != "" {
		return visit(s.inspect(filepath.Base(s.Path), s.only))
	}
	return fs.WalkDir(s.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && err != nil:
			return fmt.Errorf("read the source %s: %w", s.Path, err)
		case err != nil:
			return visit(file{name: name}, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := s.follow(name)
			if err != nil {
				return visit(file{name: name}, err)
			}
			return visit(s.inspect(name, target))
		}
		return visit(s.inspect(name, name))
	})
}

// follow returns the place within the folder to which a link leads.
func (s *source) follow(name string) (string, error) {
	if s.root == nil {
		return "", errors.New("links are not followed in this source")
	}
	target, err := filepath.EvalSymlinks(filepath.Join(s.root.Name(), filepath.FromSlash(name)))
	if err != nil {
		return "", errors.New("the link is broken")
	}
	target, err = filepath.Rel(s.root.Name(), target)
	if err != nil || !filepath.IsLocal(target) {
		return "", errors.New("the link leads out of the folder")
	}
	return filepath.ToSlash(target), nil
}

func (s *source) inspect(name, target string) (f file, err error) {
	f = file{name: name, target: target}
	if !fs.ValidPath(target) {
		return f, errors.New("the file's name is not valid UTF-8")
	}
	f.info, err = fs.Stat(s.FS, target)
	switch {
	case err != nil:
		return f, err
	case f.info.IsDir():
		return f, errors.New("links to folders are not followed")
	case !f.info.Mode().IsRegular():
		return f, errors.New("not a regular file")
	case document.Supported(name) == nil && f.info.Size() > maxFileSize:
		return f, errTooLarge
	}
	return f, document.Supported(name)
}

func (s *source) read(f file) ([]byte, error) {
	r, err := s.FS.Open(f.target)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, errTooLarge
	}
	return data, err
}

// skipped names a file by its full path, since a report can cover several folders.
func (s *source) skipped(name string, cause error) Skipped {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	if s.only != "" {
		name = ""
	}
	return Skipped{Path: filepath.Join(s.Path, filepath.FromSlash(name)), Cause: cause.Error()}
}
