package retrieval

import (
	"context"
	"fmt"
	"strings"
)

// headingsRead bounds the work of Topics for each folder.
const headingsRead = 5000

// Topics returns the distinct titles, and then headings, of the folders' documents.
func (ix *Index) Topics(ctx context.Context, folders []Folder) ([]string, error) {
	var topics []string
	seen := map[string]bool{"": true}
	for _, folder := range distinctFolders(folders) {
		paths, err := ix.store.Headings(ctx, folder.Path, headingsRead)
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
