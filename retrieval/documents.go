package retrieval

import (
	"cmp"
	"context"
	"slices"

	"plumbline/ground"
)

// Document is a file in the index.
type Document struct {
	// Folder is the path of its source, and Path its own within that.
	Folder, Path              string
	Title, Version, Effective string
	Provenance                ground.Provenance
	// Hidden is set if another version is searched in its place. Superseded is set if it is searched, but marked.
	Hidden, Superseded bool
}

// Documents lists what the index holds of some folders, by folder and path.
func (ix *Index) Documents(ctx context.Context, folders []Folder) ([]Document, error) {
	folders, err := checkFolders(folders)
	if err != nil {
		return nil, err
	}
	var documents []Document
	err = ix.view(ctx, folders, func(replicas []*replica, c *catalog) error {
		for i, folder := range folders {
			hidden := map[int64]bool{}
			for _, id := range c.hidden[i] {
				hidden[id] = true
			}
			for id, label := range replicas[i].labels {
				e := folder.edition(label)
				documents = append(documents, Document{
					Folder: folder.Path, Path: label.Path, Title: label.Title, Version: e.Version, Effective: e.Effective,
					Provenance: e.Provenance, Hidden: hidden[id], Superseded: c.lapsed[id],
				})
			}
		}
		return nil
	})
	slices.SortFunc(documents, func(a, b Document) int { return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Path, b.Path)) })
	return documents, err
}
