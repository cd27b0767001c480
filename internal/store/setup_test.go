package store

import (
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"plumbline/internal/testenv"
)

var (
	newYear = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	never   = time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC)
	claims  = Count{"help", "claims", "supported"}
	chatUse = Use{"help", "app", "chat", "small"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func open(t *testing.T, options Options) Store {
	t.Helper()
	s, err := Open(t.Context(), options)
	ok(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func dial(t *testing.T, url string) redis.UniversalClient {
	t.Helper()
	client := must(DialRedis(url))
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func setClock(s Store, at time.Time) {
	var b *buffer
	switch s := s.(type) {
	case *sqliteStore:
		b = s.buffer
	case *redisStore:
		b = s.buffer
	}
	b.now = func() time.Time { return at }
}

func total(t *testing.T, s Store) (n int64) {
	t.Helper()
	for _, bucket := range must(s.Counts(t.Context(), time.Time{}, never, 24*time.Hour)) {
		n += bucket.N
	}
	return n
}

func captures(t *testing.T, s Store) (bodies []string) {
	t.Helper()
	ok(t, s.EachCapture(t.Context(), func(body []byte) error {
		bodies = append(bodies, string(body))
		return nil
	}))
	return bodies
}

func startSentinel(t *testing.T) string {
	host, port, _ := net.SplitHostPort(testenv.Redis(t).Addr())
	return testenv.Redis(t, "--sentinel", "monitor", "main", host, port, "1", "--sentinel").URL() + "?master_name=main"
}

// startCluster splits the slots between two nodes, so that a key on the wrong one is an error.
func startCluster(t *testing.T) string {
	var nodes []redis.UniversalClient
	var url string
	for _, slots := range [][2]int{{0, 8191}, {8192, 16383}} {
		bus := testenv.FreeRedisPort(t)
		server := testenv.Redis(t, "--cluster-enabled", "yes", "--cluster-port", bus)
		node := dial(t, server.URL())
		ok(t, node.ClusterAddSlotsRange(t.Context(), slots[0], slots[1]).Err())
		host, port, _ := net.SplitHostPort(server.Addr())
		for _, other := range nodes {
			ok(t, other.Do(t.Context(), "CLUSTER", "MEET", host, port, bus).Err())
		}
		nodes, url = append(nodes, node), server.URL()
	}
	for _, node := range nodes {
		eventually(t, "the cluster", func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}
	return url + "?cluster=true"
}
