package console

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"plumbline/config"
)

// forwardingHeaders, with every X-Forwarded-*, betray a proxy, behind which anyone looks local.
var forwardingHeaders = []string{
	"forwarded", "via", "x-real-ip", "x-client-ip", "true-client-ip", "cf-connecting-ip", "x-original-forwarded-for", "x-envoy-external-address",
}

// admit is the guard. The page holds no data, so it may load before the key is given.
func admit(cfg *config.Config, r *http.Request, isPage bool) error {
	switch {
	case cfg.AdminKey != "" && (isPage || bears(r, cfg.AdminKey)):
		return nil
	case cfg.AdminKey != "":
		return fault(http.StatusUnauthorized, "invalid_admin_key", "send the admin_key as a bearer token")
	case len(cfg.Keys) > 0 || cfg.HasPublicAgent():
		return errNotFound
	case !isLoopback(caller(r)):
		return onlyLocal("not_loopback", "from another machine")
	case forwarded(r.Header):
		return onlyLocal("forwarded_request", "through a proxy")
	case foreign(r):
		return onlyLocal("foreign_origin", "with a foreign Host or Origin")
	}
	return nil
}

func onlyLocal(code, how string) error {
	return fault(http.StatusForbidden, code, "this request came %s; set admin_key to allow that", how)
}

// bears compares digests, so that the time taken tells nothing of the key, nor of its length.
func bears(r *http.Request, key config.Secret) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(key))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// caller is the peer's address, without its port.
func caller(r *http.Request) string { return hostname(r.RemoteAddr) }

func hostname(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}

func forwarded(header http.Header) bool {
	for name := range header {
		if name = strings.ToLower(name); strings.HasPrefix(name, "x-forwarded") || slices.Contains(forwardingHeaders, name) {
			return true
		}
	}
	return false
}

// foreign spots another site's page, which sends its Origin or, after DNS rebinding, its own name as Host.
func foreign(r *http.Request) bool {
	for _, origin := range r.Header.Values("Origin") {
		if parsed, err := url.Parse(origin); err != nil || !strings.EqualFold(parsed.Host, r.Host) {
			return true
		}
	}
	host := hostname(r.Host)
	return !strings.EqualFold(host, "localhost") && !isLoopback(host)
}
