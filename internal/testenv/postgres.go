package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// PostgresPassword is that of the server's superuser, plumbline.
const PostgresPassword = "open-sesame"

// Postgres is a real server with pgvector, on loopback.
type Postgres struct {
	bin, dir  string
	port      int
	databases atomic.Int64
}

// StartPostgres runs a server in a temporary folder until the test ends.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{bin: postgresBin(t)}
	// Not t.TempDir, which the server's user may be unable to enter.
	var err error
	if p.dir, err = os.MkdirTemp("", "plumbline-postgres-"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(p.dir) })
	if err := os.WriteFile(filepath.Join(p.dir, "password"), []byte(PostgresPassword), 0o644); err != nil {
		t.Fatal(err)
	}
	p.run(t, "initdb", "-D", "data", "-U", "plumbline", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale", "-E", "UTF8")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p.port = listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	t.Cleanup(func() { _ = p.command(t, "pg_ctl", "stop", "-D", "data", "-m", "immediate").Run() }) // it may be stopped already
	p.Start(t)
	if p.SQL(t, p.url("postgres"), "SELECT name FROM pg_available_extensions WHERE name = 'vector'") == "" {
		Missing(t, "the PostgreSQL in "+p.bin+" has no pgvector")
	}
	return p
}

func postgresBin(t testing.TB) string {
	t.Helper()
	for _, dir := range []string{os.Getenv("PLUMBLINE_POSTGRES_BIN"), filepath.Join(Root(t), ".tools", "postgres", "bin")} {
		if _, err := exec.LookPath(filepath.Join(dir, "initdb")); dir != "" && err == nil {
			return dir
		}
	}
	path, err := exec.LookPath("initdb")
	if err == nil {
		path, err = filepath.EvalSymlinks(path) // The other programs are beside the real one.
	}
	if err != nil {
		Missing(t, "PostgreSQL is not installed: set PLUMBLINE_POSTGRES_BIN to the folder of its programs")
	}
	return filepath.Dir(path)
}

// Start starts the server again after Stop, on the same port.
func (p *Postgres) Start(t testing.TB) {
	t.Helper()
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off", p.port)
	p.run(t, "pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", options)
}

// Stop ends the server and its connections.
func (p *Postgres) Stop(t testing.TB) {
	t.Helper()
	p.run(t, "pg_ctl", "stop", "-D", "data", "-m", "fast")
}

// Database creates an empty database, and returns its URL.
func (p *Postgres) Database(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	p.SQL(t, p.url("postgres"), "CREATE DATABASE "+name)
	return p.url(name)
}

// SQL runs statements in a database, and returns the rows as text.
func (p *Postgres) SQL(t testing.TB, url, statements string) string {
	t.Helper()
	return p.run(t, "psql", "-XAtq", "-c", statements, "-d", url)
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://plumbline:%s@127.0.0.1:%d/%s?sslmode=disable", PostgresPassword, p.port, database)
}

func (p *Postgres) command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(p.bin, program), args...)
	cmd.Dir = p.dir
	if err := unprivileged(cmd); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func (p *Postgres) run(t testing.TB, program string, args ...string) string {
	t.Helper()
	out, err := p.command(t, program, args...).CombinedOutput()
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
		t.Fatalf("%s: %v\n%s\n%s", program, err, out, log)
	}
	return strings.TrimSpace(string(out))
}
