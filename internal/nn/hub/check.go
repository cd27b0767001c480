package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A stamp remembers a file's checksum, so that it is not hashed at every start.
type stamp struct {
	SHA256   string    `json:"sha256"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

func (s stamp) describes(info fs.FileInfo) bool {
	// Container images and archives keep whole seconds only.
	sameTime := info.ModTime().Equal(s.Modified) || info.ModTime().Equal(s.Modified.Truncate(time.Second))
	return sameTime && info.Size() == s.Size
}

func checkAll(dir string, m Model) error {
	for _, name := range files {
		if err := check(filepath.Join(dir, name), m.SHA256[name]); err != nil {
			return err
		}
	}
	return nil
}

// check reports whether the file at path has the checksum want. With no want, a
// downloaded file must be as it arrived, and any other only has to exist.
func check(path, want string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing", path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file", path)
	case info.Size() == 0:
		return fmt.Errorf("%s is empty", path)
	}
	for _, place := range stampPlaces(path) {
		s := readStamp(place)
		want = cmp.Or(want, s.SHA256)
		if s.describes(info) && strings.EqualFold(s.SHA256, want) {
			return nil
		}
	}
	if want == "" {
		return nil
	}
	got, err := hashFile(path)
	if err != nil {
		return err
	}
	if !strings.EqualFold(got, want) {
		return fmt.Errorf("%s (%d bytes) is cut short, damaged or of another revision: its SHA-256 is %s, not %s",
			path, info.Size(), got, want)
	}
	writeStamp(path, got, info)
	return nil
}

func hashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// stampPlaces lists where the stamp of path may be: beside it or, for a
// read-only folder, in the user's cache folder.
func stampPlaces(path string) []string {
	places := []string{filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".checked")}
	cache, cacheErr := os.UserCacheDir()
	abs, absErr := filepath.Abs(path)
	if cacheErr == nil && absErr == nil {
		places = append(places, filepath.Join(cache, "plumbline", "checked", fmt.Sprintf("%x", sha256.Sum256([]byte(abs)))))
	}
	return places
}

// readStamp returns the zero stamp, which describes no file, if it finds none.
func readStamp(place string) stamp {
	var s stamp
	data, err := os.ReadFile(place)
	if err != nil || json.Unmarshal(data, &s) != nil {
		return stamp{}
	}
	return s
}

// writeStamp may fail: that costs only the time to hash the file again.
func writeStamp(path, sum string, info fs.FileInfo) {
	data, err := json.Marshal(stamp{SHA256: sum, Size: info.Size(), Modified: info.ModTime()})
	if err != nil {
		return
	}
	for _, place := range stampPlaces(path) {
		if os.MkdirAll(filepath.Dir(place), 0o755) == nil && os.WriteFile(place, data, 0o644) == nil {
			return
		}
	}
}
