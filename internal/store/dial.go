package store

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

const (
	dialTimeout    = 500 * time.Millisecond
	commandTimeout = time.Second
	noRetries      = -1
)

// errRedisURL quotes nothing: in a malformed URL, any part may be a piece of the password.
var errRedisURL = errors.New("redis: the URL or one of its options is not valid; write redis://[USER:PASSWORD@]HOST:PORT[/DB], " +
	"or rediss:// for TLS, with ?master_name=NAME for Sentinel or ?cluster=true for Cluster, and percent-encode the password")

// The client would print every failed dial to standard error. Its callers log an outage once.
var silenceClient = sync.OnceFunc(logging.Disable)

// DialRedis returns a client for one server, for Sentinel (?master_name=NAME) or for a Cluster
// (?cluster=true). It connects on first use, fails fast, and never shows the URL in an error.
func DialRedis(address string) (redis.UniversalClient, error) {
	silenceClient()
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || u.Hostname() == "" || u.Fragment != "" || strings.Contains(u.Path, "@") {
		return nil, errRedisURL
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errRedisURL
	}
	dial := dialSingle
	if query.Get("cluster") == "true" {
		query.Del("cluster")
		dial = dialCluster
	} else if query.Get("master_name") != "" {
		dial = dialSentinel
	}
	u.RawQuery = query.Encode()
	client, err := dial(u.String())
	if err != nil {
		return nil, errRedisURL
	}
	return client, nil
}

func dialSingle(address string) (redis.UniversalClient, error) {
	o, err := redis.ParseURL(address)
	if err != nil {
		return nil, err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, commandTimeout)
	o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = noRetries, 1, true
	return redis.NewClient(o), nil
}

func dialSentinel(address string) (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(address)
	if err != nil {
		return nil, err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, commandTimeout)
	o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = noRetries, 1, true
	o.RouteByLatency, o.RouteRandomly = false, false // NewFailoverClient panics on them.
	return redis.NewFailoverClient(o), nil
}

func dialCluster(address string) (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(address)
	if err != nil {
		return nil, err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, commandTimeout)
	o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = noRetries, 1, true
	return redis.NewClusterClient(o), nil
}
