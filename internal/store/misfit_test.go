package store

import (
	"log/slog"
	"testing"

	"plumbline/internal/fake"
)

func TestAReplyThatDoesNotFitIsAnError(t *testing.T) {
	for _, result := range []string{"$5\r\n{junk\r\n", ":-7\r\n", "$0\r\n\r\n"} {
		server := fake.NewRedis(map[string]string{"mget": "*0\r\n", "hgetall": "*0\r\n", "get": result})
		t.Cleanup(func() { _ = server.Close() })
		s := open(t, Options{Redis: "redis://" + server.Addr().String(), Logger: slog.New(slog.DiscardHandler)})
		_, err := s.Overrides(t.Context())
		equal(t, "reading the overrides", err, errMisfit)
		_, err = s.Result(t.Context(), "id", "app")
		equal(t, "reading a result", err, errMisfit)
	}
}
