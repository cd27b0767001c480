package store

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExpiredCaptureLeavesTheDisk(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s, err := openSQLite(ctx, Options{Dir: dir, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	err = errors.Join(s.PutCapture(ctx, "a", []byte("expired text"), -time.Second), s.PutCapture(ctx, "b", []byte("kept text"), time.Hour), s.sweep(ctx))
	if err != nil {
		t.Fatal(err)
	}
	var disk string
	for _, name := range []string{"store.db", "store.db-wal"} {
		raw, _ := os.ReadFile(filepath.Join(dir, name))
		disk += string(raw)
	}
	if strings.Contains(disk, "expired text") || !strings.Contains(disk, "kept text") {
		t.Error("the files should hold the kept capture alone")
	}
}
