package retrieval

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"plumbline/ground"
	"plumbline/retrieval/internal/edition"
	"plumbline/retrieval/internal/store"
)

// Folder is a source of documents.
type Folder struct {
	// Path is the absolute path of a folder or of one file, and its identity in the index.
	Path string
	// FS, if set, is read instead of Path.
	FS fs.FS
	// Provenance is that of the folder's passages; sealed if empty. Front matter can only lower it.
	Provenance ground.Provenance
	// ID is the identity that the versions of a document share. Only one file can have it, not a folder.
	ID string
	// Version and Effective, a date that NormalDate reads, are for documents whose front matter has none.
	Version, Effective string
	// URL is the base to which a document's path is joined. For one file it is
	// the whole address, unless it ends in a slash.
	URL string
	// Superseded marks every document, whatever its front matter says.
	Superseded bool
}

// checkFolders keeps the first folder of each path, with its date in the normal form.
func checkFolders(folders []Folder) ([]Folder, error) {
	var checked []Folder
	seen := map[string]bool{}
	for _, folder := range folders {
		if seen[folder.Path] {
			continue
		}
		seen[folder.Path] = true
		var err error
		if folder.Effective, err = NormalDate(folder.Effective); err != nil {
			return nil, fmt.Errorf("the source %s: effective: %w", folder.Path, err)
		}
		if !cmp.Or(folder.Provenance, ground.Sealed).Valid() {
			return nil, fmt.Errorf("the source %s: provenance: %q is not sealed, signed, declared or external", folder.Path, folder.Provenance)
		}
		if _, err := url.Parse(folder.URL); err != nil {
			return nil, fmt.Errorf("the source %s: url: %w", folder.Path, err)
		}
		checked = append(checked, folder)
	}
	return checked, nil
}

// edition completes a file's front matter with the folder's settings, but for its URL.
func (f Folder) edition(label store.Label) edition.Edition {
	e := label.Edition
	if f.isFile(label.Path) {
		e.ID = cmp.Or(e.ID, f.ID)
	}
	e.Version, e.Effective = cmp.Or(e.Version, f.Version), cmp.Or(e.Effective, f.Effective)
	e.Provenance = edition.LessTrusted(e.Provenance, f.Provenance)
	e.Superseded = e.Superseded || f.Superseded
	return e
}

func (f Folder) isFile(name string) bool { return f.FS == nil && name == filepath.Base(f.Path) }

// address returns a file's absolute URL, or "". Both URLs have been checked.
func (f Folder) address(label store.Label) string {
	own, _ := url.Parse(label.Edition.URL)
	switch {
	case own.IsAbs():
		return label.Edition.URL
	case f.URL == "" || label.Edition.URL == "" && f.isFile(label.Path) && !strings.HasSuffix(f.URL, "/"):
		return f.URL
	}
	base, _ := url.Parse(f.URL)
	if label.Edition.URL != "" {
		return base.JoinPath("/").ResolveReference(own).String()
	}
	return base.JoinPath((&url.URL{Path: label.Path}).EscapedPath()).String()
}
