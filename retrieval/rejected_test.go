package retrieval

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"
)

// countingFS counts the times that a file is opened to be read.
type countingFS struct {
	fstest.MapFS
	opened *int
}

func (c countingFS) Open(name string) (fs.File, error) {
	*c.opened++
	return c.MapFS.Open(name)
}

func testARejectedFileIsReadAgainOnlyOnceItChanges(t *testing.T, b backend) {
	file := &fstest.MapFile{Data: []byte("\x00\x01\x02\x00\x00\xff\x00"), ModTime: time.Now().Add(-time.Hour)}
	ix, opened := b.open(t, Options{}), 0
	folders := []Folder{{Path: "docs", FS: countingFS{fstest.MapFS{"a.md": file}, &opened}}}
	first := must(ix.Sync(t.Context(), folders, nil))
	wantSync(t, ix, folders, first)
	if len(first.Skipped) != 1 || opened != 1 {
		t.Fatalf("opened %d times, with %+v", opened, first)
	}
	file.Data, file.ModTime = []byte("Mended."), time.Now()
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 1})
}
