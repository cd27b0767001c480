package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const maxRedirects = 10

func endpoint() (*url.URL, error) {
	u, err := url.Parse(cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), "https://huggingface.co"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value may hold a password, so it is not shown.
		return nil, errors.New("HF_ENDPOINT is not an http:// or https:// URL")
	}
	return u, nil
}

func (t *transfer) get(ctx context.Context, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, t.source.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Close = true // downloads are rare: leave no idle connection behind
	req.Header.Set("User-Agent", "plumbline")
	req.Header.Set("Accept-Encoding", "identity") // ranges count the file's own bytes
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
		if t.want == "" {
			req.Header.Set("If-Range", t.etag)
		}
	}
	resp, err := (&http.Client{CheckRedirect: keepTokenHome}).Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL of a redirect is long, and signed
	}
	return resp, err
}

// keepTokenHome is stricter than net/http, which passes credentials on to
// subdomains, to other ports and from https to http.
func keepTokenHome(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return permanent{errors.New("too many redirects")}
	}
	if home := via[0].URL; req.URL.Host != home.Host || req.URL.Scheme != home.Scheme {
		req.Header.Del("Authorization")
	}
	return nil
}

// completes reports whether a partial response runs from offset to the file's end.
func completes(resp *http.Response, offset int64) bool {
	var first, last, size int64
	_, err := fmt.Sscanf(resp.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	return err == nil && first == offset && last == size-1
}

func statusError(code int) error {
	err := fmt.Errorf("HTTP %d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return permanent{fmt.Errorf("%w: check the model's name, and that HF_TOKEN may read it", err)}
	case code == http.StatusNotFound:
		return permanent{fmt.Errorf("%w: the server lacks this model, revision or file", err)}
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return err
	}
	return permanent{err}
}
