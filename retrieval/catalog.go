package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"plumbline/retrieval/internal/edition"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// replica is what a search needs of one folder. It holds none of the folder's
// settings, which each query brings.
type replica struct {
	rank.Shard
	labels map[int64]store.Label
	cursor store.Cursor
}

// Add takes in one file.
func (r *replica) Add(id int64, label store.Label, features []byte) error {
	if r.labels == nil {
		r.labels = map[int64]store.Label{}
	}
	r.labels[id] = label
	return r.Shard.Add(id, label.Path, features)
}

// Keep removes every file but these.
func (r *replica) Keep(ids map[int64]bool) {
	maps.DeleteFunc(r.labels, func(id int64, _ store.Label) bool { return !ids[id] })
	r.Shard.Keep(ids)
}

// catalog says how the files of some folders stand to each other. It is never changed.
type catalog struct {
	// hidden lists, for each folder, the files of which another version is used.
	hidden [][]int64
	lapsed map[int64]bool
}

// view calls use with the folders' present replicas, which do not change until it returns.
func (ix *Index) view(ctx context.Context, folders []Folder, use func([]*replica, *catalog) error) error {
	for _, folder := range folders {
		if err := ix.refresh(ctx, folder.Path); err != nil {
			return err
		}
	}
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	day := today()
	key := []byte(day)
	replicas := make([]*replica, len(folders))
	for i, f := range folders {
		replicas[i] = cmp.Or(ix.replicas[f.Path], &replica{})
		key = fmt.Appendf(key, "%q%d%q%q%q%q%t", f.Path, replicas[i].cursor.Revision, f.Provenance, f.ID, f.Version, f.Effective, f.Superseded)
	}
	c, cached := ix.catalogs.Get(string(key))
	if !cached {
		c = newCatalog(folders, replicas, day)
		ix.catalogs.Add(string(key), c)
	}
	return use(replicas, c)
}

func newCatalog(folders []Folder, replicas []*replica, day string) *catalog {
	var docs []edition.Document
	var files []int64
	for i, r := range replicas {
		for id, label := range r.labels {
			files = append(files, id)
			docs = append(docs, edition.Document{Edition: folders[i].edition(label), Folder: i, Path: label.Path, Title: label.Title})
		}
	}
	c := &catalog{hidden: make([][]int64, len(folders)), lapsed: map[int64]bool{}}
	for i, standing := range edition.Standings(docs, day) {
		if standing.Hidden() {
			c.hidden[docs[i].Folder] = append(c.hidden[docs[i].Folder], files[i])
		} else if standing == edition.Lapsed {
			c.lapsed[files[i]] = true
		}
	}
	return c
}
