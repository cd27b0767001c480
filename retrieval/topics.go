package retrieval

import (
	"context"
	"fmt"
	"strings"
)

// headingsRead bounds the work of Topics for each folder.
const headingsRead = 5000

// Topics returns the distinct titles, and then headings, of the documents that Search can find.
func (ix *Index) Topics(ctx context.Context, folders []Folder) ([]string, error) {
	folders, err := checkFolders(folders)
	if err != nil {
		return nil, err
	}
	var hidden [][]int64
	if err := ix.view(ctx, folders, func(_ []*replica, c *catalog) error { hidden = c.hidden; return nil }); err != nil {
		return nil, err
	}
	var topics []string
	seen := map[string]bool{"": true}
	for i, folder := range folders {
		paths, err := ix.store.Headings(ctx, folder.Path, hidden[i], headingsRead)
		if err != nil {
			return nil, fmt.Errorf("read the index: %w", err)
		}
		for _, path := range paths {
			for topic := range strings.SplitSeq(path, " > ") {
				if !seen[topic] {
					topics, seen[topic] = append(topics, topic), true
				}
			}
		}
	}
	return topics, nil
}
