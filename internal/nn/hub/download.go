package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	attempts       = 4
	defaultBackoff = time.Second // doubles with each attempt
	defaultStall   = 30 * time.Second
)

// permanent marks a failure that another attempt would not mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// A transfer brings one file into its part file, over several attempts.
type transfer struct {
	Client
	source *url.URL
	label  string
	part   string
	want   string // the checksum; empty when unpinned
	etag   string // of the bytes in part
}

// download puts a whole, checked file at path, or leaves path as it was.
func (c Client) download(ctx context.Context, m Model, name, path string) error {
	base, err := endpoint()
	if err != nil {
		return err
	}
	t := &transfer{
		Client: c,
		source: base.JoinPath(m.Repo, "resolve", m.Revision, name),
		label:  m.Repo + " " + name,
		part:   path + ".part",
		want:   m.SHA256[name],
	}
	sum, err := t.retry(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", base.Host, err)
	}
	if err := os.Rename(t.part, path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	writeStamp(path, sum, info)
	return nil
}

func (t *transfer) retry(ctx context.Context) (sum string, err error) {
	wait := cmp.Or(t.backoff, defaultBackoff)
	for n := 1; ; n++ {
		sum, err = t.attempt(ctx)
		if err == nil || n == attempts || ctx.Err() != nil || !worthRetrying(err) {
			return sum, err
		}
		say(t.Progress, "Trying %s again: %v", t.label, err)
		select {
		case <-time.After(wait):
			wait *= 2
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func worthRetrying(err error) bool {
	_, final := errors.AsType[permanent](err)
	_, disk := errors.AsType[*fs.PathError](err)
	return !final && !disk
}

// attempt completes the part file and returns its checksum.
func (t *transfer) attempt(ctx context.Context) (string, error) {
	resumed, err := t.receive(ctx)
	if err != nil {
		return "", err
	}
	sum, err := hashFile(t.part)
	if err != nil || t.want == "" || strings.EqualFold(sum, t.want) {
		return sum, err
	}
	if err := os.Remove(t.part); err != nil {
		return "", err
	}
	err = fmt.Errorf("the file's SHA-256 is %s, not %s, so it is discarded", sum, t.want)
	if resumed {
		return "", err // the fault may lie in the bytes kept from before
	}
	return "", permanent{err}
}

// offset is how many bytes of the part file can be kept. With neither a checksum
// nor an ETag, nothing would show that two halves are of different versions.
func (t *transfer) offset() int64 {
	info, err := os.Stat(t.part)
	if err != nil || t.want == "" && t.etag == "" {
		return 0
	}
	return info.Size()
}

// receive makes one request for what the part file lacks.
func (t *transfer) receive(ctx context.Context) (resumed bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := cmp.Or(t.stall, defaultStall)
	watchdog := time.AfterFunc(stall, func() { cancel(fmt.Errorf("no data for %v", stall)) })
	defer watchdog.Stop()

	offset := t.offset()
	resp, err := t.get(ctx, offset)
	if err != nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusOK:
		offset = 0
	case resp.StatusCode == http.StatusRequestedRangeNotSatisfiable && offset > 0 && t.want != "":
		return true, nil // nothing is lacking; the checksum decides
	case resp.StatusCode == http.StatusRequestedRangeNotSatisfiable,
		resp.StatusCode == http.StatusPartialContent && !completes(resp, offset):
		_ = os.Remove(t.part) // there may be none
		return false, errors.New("the server cannot resume the file")
	case resp.StatusCode != http.StatusPartialContent:
		return false, statusError(resp.StatusCode)
	}
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		return false, permanent{errors.New("got a web page in place of the file: check HF_ENDPOINT, and whether the network wants a sign-in")}
	}
	if t.etag = resp.Header.Get("ETag"); strings.HasPrefix(t.etag, "W/") {
		t.etag = ""
	}
	if err := t.save(resp, offset, func() { watchdog.Reset(stall) }); err != nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	return offset > 0, nil
}

// save writes the body into the part file from offset on, and calls alive
// whenever bytes arrive.
func (t *transfer) save(resp *http.Response, offset int64, alive func()) error {
	mode := os.O_TRUNC
	if offset > 0 {
		mode = os.O_APPEND
	}
	f, err := os.OpenFile(t.part, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	advance, finish := startProgress(t.Progress, t.label, offset, resp.ContentLength)
	defer finish()
	n, err := io.Copy(io.MultiWriter(f, counter(func(n int) { alive(); advance(n) })), resp.Body)
	if err != nil {
		return err
	}
	if offset+n == 0 {
		return errors.New("the server sent an empty file")
	}
	return cmp.Or(f.Sync(), f.Close())
}

// A counter is told the length of each write.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
