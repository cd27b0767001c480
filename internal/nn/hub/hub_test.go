package hub

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestChoiceOfFolder(t *testing.T) {
	_, c := start(t)
	cache, err := os.UserCacheDir()
	must(t, err)
	wantIn := func(c Client, root string) {
		t.Helper()
		if got, want := fetch(t, c, pinned()), filepath.Join(root, "owner", "name", "abc"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantIn(Client{}, filepath.Join(cache, "plumbline", "models"))
	fromEnv := t.TempDir()
	t.Setenv("PLUMBLINE_MODELS", fromEnv)
	wantIn(Client{}, fromEnv)
	wantIn(c, c.Dir)
}

// wantNoHashing changes the weights in the one way that only hashing would show.
func wantNoHashing(t *testing.T, c Client, dir string, precision time.Duration) {
	t.Helper()
	path := filepath.Join(dir, weights)
	info, err := os.Stat(path)
	must(t, err)
	must(t, os.WriteFile(path, make([]byte, info.Size()), 0o644))
	must(t, os.Chtimes(path, time.Time{}, info.ModTime().Truncate(precision)))
	_, err = c.Fetch(t.Context(), pinned())
	must(t, err)
}

func TestKnownFilesAreNeitherFetchedNorHashed(t *testing.T) {
	server, c := start(t)
	dir := fetch(t, c, pinned())
	wantNoHashing(t, c, dir, time.Nanosecond)
	wantNoHashing(t, c, dir, time.Second)
	server.wantRanges(t, "")
}

func TestDamagedDownloadIsReplaced(t *testing.T) {
	for _, m := range []Model{pinned(), {Repo: "owner/name", Revision: "abc"}} {
		for _, damaged := range [][]byte{nil, contents[weights][:10], make([]byte, len(contents[weights]))} {
			_, c := start(t)
			path := filepath.Join(fetch(t, c, m), weights)
			must(t, os.WriteFile(path, damaged, 0o644))
			must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
			fetch(t, c, m)
		}
	}
}

func TestFolderFilledByHand(t *testing.T) {
	server, c := start(t)
	dir := fillByHand(t, c.Dir)
	for _, m := range []Model{{Repo: "owner/name"}, pinned()} {
		if got := fetch(t, c, m); got != dir {
			t.Errorf("got %s, want %s", got, dir)
		}
	}

	other := pinned()
	other.SHA256[weights] = strings.Repeat("0", 64)
	_, err := c.Fetch(t.Context(), other)
	wantError(t, err, filepath.Join(dir, weights), "another revision", "hf download owner/name")
	fetch(t, c, pinned())

	must(t, os.Remove(filepath.Join(dir, "tokenizer.json")))
	_, err = c.Fetch(t.Context(), pinned())
	wantError(t, err, "tokenizer.json is missing")
	server.wantRanges(t)
}

func TestFolderThatTakesNoStamps(t *testing.T) {
	_, c := start(t)
	dir := fillByHand(t, c.Dir)
	// Unlike a mode, a folder in the way also stops root, and on Windows.
	for _, name := range files {
		must(t, os.Mkdir(stampPlaces(filepath.Join(dir, name))[0], 0o755))
	}
	fetch(t, c, pinned())
	wantNoHashing(t, c, dir, time.Nanosecond)
}

func TestFolderThatCannotBeWritten(t *testing.T) {
	_, c := start(t)
	c.Dir = filepath.Join(c.Dir, "file")
	must(t, os.WriteFile(c.Dir, nil, 0o644))
	_, err := c.Fetch(t.Context(), pinned())
	wantError(t, err, c.Dir, "cannot be written", "PLUMBLINE_MODELS")
}

func TestBadNames(t *testing.T) {
	_, c := start(t)
	for _, repo := range []string{"", "name", "../name", "a/b/c", `a/b\c`, "a/b?c"} {
		_, err := c.Fetch(t.Context(), Model{Repo: repo})
		wantError(t, err, "OWNER/NAME")
	}
	_, err := c.Fetch(t.Context(), Model{Repo: "a/b", Revision: ".."})
	wantError(t, err, `revision ".."`)
	_, err = c.Fetch(t.Context(), Model{Repo: "a/b", SHA256: map[string]string{}})
	wantError(t, err, "SHA-256 of "+weights)
}
