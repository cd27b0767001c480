// Package hub finds a model's files on disk, and downloads them from Hugging
// Face or a mirror when they are not there.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// files are what every model consists of.
var files = []string{"config.json", "tokenizer.json", "model.safetensors"}

// Files lists what every model consists of, config.json first.
func Files() []string { return slices.Clone(files) }

// refusal is an error from Model.Accept.
type refusal struct{ error }

// Model names one revision of a repository on the hub.
type Model struct {
	Repo     string // OWNER/NAME
	Revision string // a commit, tag or branch; empty means "main"
	// SHA256 maps each file to its checksum in hex. Nil leaves the model
	// unpinned: whatever is downloaded first is kept.
	SHA256 map[string]string
	// Accept, if set, is given the folder of a download once config.json is in
	// it. An error stops the download before the larger files.
	Accept func(dir string) error
}

// Client fetches models. The zero value is ready, and it is safe for concurrent
// use, also by several processes. It reads HF_ENDPOINT and HF_TOKEN.
type Client struct {
	// Dir is the folder of models. When empty it is $PLUMBLINE_MODELS, or else
	// plumbline/models in the user's cache folder.
	Dir string
	// Progress receives a bar if it is a terminal, and plain lines if not.
	// Nil is quiet.
	Progress io.Writer

	stall, backoff time.Duration // zero means the default
}

// Fetch returns the folder that holds the model's config.json, tokenizer.json
// and model.safetensors. Files placed by hand in DIR/OWNER/NAME are checked and
// never changed. Without them, it downloads what is missing or damaged into
// DIR/OWNER/NAME/REVISION. A cancelled download resumes at the next call.
func (c Client) Fetch(ctx context.Context, m Model) (dir string, err error) {
	m.Revision = cmp.Or(m.Revision, "main")
	if err := m.validate(); err != nil {
		return "", err
	}
	root, err := c.root()
	if err != nil {
		return "", err
	}
	byHand := filepath.Join(root, filepath.FromSlash(m.Repo))
	managed := filepath.Join(byHand, m.Revision)
	if checkAll(managed, m) == nil {
		return managed, nil
	}
	if holdsAny(byHand) {
		if err := checkAll(byHand, m); err != nil {
			return "", fmt.Errorf("model %s: %w\nRemove %s to have it downloaded, or fill it again with:\n  %s",
				m.Repo, err, byHand, m.command(byHand))
		}
		return byHand, nil
	}
	if err := c.fill(ctx, managed, m); err != nil {
		if refused, ok := errors.AsType[refusal](err); ok {
			return "", refused.error
		}
		if ctx.Err() != nil {
			return "", fmt.Errorf("model %s: %w", m.Repo, ctx.Err())
		}
		return "", fmt.Errorf("model %s: %w\nRun `plumbline models pull` to try again, set HF_ENDPOINT to a mirror, or copy the files in from a machine that can run:\n  %s",
			m.Repo, err, m.command(byHand))
	}
	return managed, nil
}

func (c Client) root() (string, error) {
	if dir := cmp.Or(c.Dir, os.Getenv("PLUMBLINE_MODELS")); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for models (%w): set PLUMBLINE_MODELS or models.dir", err)
	}
	return filepath.Join(cache, "plumbline", "models"), nil
}

// fill downloads into dir each file that does not pass its check.
func (c Client) fill(ctx context.Context, dir string, m Model) error {
	lock, err := c.lock(ctx, dir, m)
	if err != nil {
		return fmt.Errorf("%w, and the folder cannot be written (%w): set PLUMBLINE_MODELS or models.dir to one that can",
			cmp.Or(checkAll(dir, m), fs.ErrNotExist), err)
	}
	defer lock.Close()
	for _, name := range files {
		path := filepath.Join(dir, name)
		if check(path, m.SHA256[name]) != nil {
			if err := c.download(ctx, m, name, path); err != nil {
				return fmt.Errorf("download %s: %w", name, err)
			}
		}
		if name == files[0] && m.Accept != nil {
			if err := m.Accept(dir); err != nil {
				return refusal{err}
			}
		}
	}
	return nil
}

func (c Client) lock(ctx context.Context, dir string, m Model) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		say(c.Progress, "Waiting for another download of %s", m.Repo)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

func holdsAny(dir string) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}

// Names become parts of paths and URLs, so none may be ".." or hold a separator.
const namePattern = `\w[\w.-]*`

var (
	repoPattern     = regexp.MustCompile(`^` + namePattern + `/` + namePattern + `$`)
	revisionPattern = regexp.MustCompile(`^` + namePattern + `$`)
	sumPattern      = regexp.MustCompile(`^[0-9a-fA-F]{64}$`)
)

func (m Model) validate() error {
	if !repoPattern.MatchString(m.Repo) {
		return fmt.Errorf("model %q is not of the form OWNER/NAME", m.Repo)
	}
	if !revisionPattern.MatchString(m.Revision) {
		return fmt.Errorf("model %s: revision %q is not a commit, or a tag or branch without slashes", m.Repo, m.Revision)
	}
	var errs []error
	for _, name := range files {
		if m.SHA256 != nil && !sumPattern.MatchString(m.SHA256[name]) {
			errs = append(errs, fmt.Errorf("model %s: the SHA-256 of %s is not 64 hex digits", m.Repo, name))
		}
	}
	return errors.Join(errs...)
}

// command is how Hugging Face's own client fills dir with the model.
func (m Model) command(dir string) string {
	return fmt.Sprintf(`hf download %s %s --revision %s --local-dir "%s"`, m.Repo, strings.Join(files, " "), m.Revision, dir)
}
