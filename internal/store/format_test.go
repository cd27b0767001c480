package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"plumbline/internal/testenv"
)

func sqliteWith(t *testing.T, statements string) Options {
	options := Options{Dir: t.TempDir()}
	db := must(sql.Open("sqlite", filepath.Join(options.Dir, "store.db")))
	must(db.Exec(statements))
	ok(t, db.Close())
	return options
}

func redisWith(t *testing.T, commands ...[]any) Options {
	options := Options{Redis: testenv.Redis(t).URL()}
	client := dial(t, options.Redis)
	for _, command := range commands {
		ok(t, client.Do(t.Context(), command...).Err())
	}
	return options
}

func TestEveryFormatOpens(t *testing.T) {
	for i := range migrations {
		t.Run(fmt.Sprint("sqlite", i+1), func(t *testing.T) {
			wantFixture(t, sqliteWith(t, string(must(os.ReadFile(fmt.Sprintf("testdata/format%d.sql", i+1))))))
		})
	}
	for i := range redisFormat {
		t.Run(fmt.Sprint("redis", i+1), func(t *testing.T) {
			var commands [][]any
			ok(t, json.Unmarshal(must(os.ReadFile(fmt.Sprintf("testdata/format%d.redis.json", i+1))), &commands))
			wantFixture(t, redisWith(t, commands...))
		})
	}
}

func wantFixture(t *testing.T, options Options) {
	ctx, s := t.Context(), open(t, options)
	setClock(s, newYear)
	s.Add(claims, 1)
	for _, step := range []time.Duration{time.Minute, time.Hour, 24 * time.Hour} {
		equal(t, "counts", must(s.Counts(ctx, newYear, never, step)), []Bucket{{claims, newYear, 8}})
	}
	equal(t, "ledger", must(s.Ledger(ctx, newYear, never)), []Entry{{chatUse, Amount{1, 2, 3, 4, 5, 6}}})
	equal(t, "overrides", must(s.Overrides(ctx)), map[string][]byte{"help": []byte("{}")})
	equal(t, "audit", must(s.Audit(ctx, 9)), []Change{{newYear, "help", "192.0.2.1", "", "{}"}})
	equal(t, "result", string(must(s.Result(ctx, "r1", "app"))), `{"id":"r1"}`)
	equal(t, "captures", captures(t, s), []string{"a capture"})
}

func TestNewerFormatIsRefused(t *testing.T) {
	for _, options := range []Options{sqliteWith(t, "PRAGMA user_version = 99"), redisWith(t, []any{"SET", formatKey, 99})} {
		if _, err := Open(t.Context(), options); !errors.Is(err, errNewer) {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestRedisUpgradedMeanwhileIsNotWritten(t *testing.T) {
	options := redisWith(t)
	s := open(t, options)
	ok(t, dial(t, options.Redis).Set(t.Context(), formatKey, 99, 0).Err())
	if err := s.Override(t.Context(), nil, []byte("{}"), Change{}); !errors.Is(err, errNewer) {
		t.Error(err)
	}
}
