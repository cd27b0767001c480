package testenv

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// RedisServer is a real redis-server on a loopback port. It is not safe for concurrent use.
type RedisServer struct {
	t         testing.TB
	dir, port string
	args      []string
	cmd       *exec.Cmd
}

// Redis starts a server that lives until the test ends. The args are redis-server's, such as
// "--appendonly", "yes". Without them it saves nothing.
func Redis(t testing.TB, args ...string) *RedisServer {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		Missing(t, "redis-server is not on PATH")
	}
	r := &RedisServer{t: t, dir: t.TempDir(), port: FreeRedisPort(t), args: args}
	// A sentinel needs a file to keep its state in.
	if err := os.WriteFile(filepath.Join(r.dir, "redis.conf"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Kill)
	r.Restart()
	return r
}

// FreeRedisPort returns a loopback port that nothing listens on.
func FreeRedisPort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// Addr is "127.0.0.1:PORT".
func (r *RedisServer) Addr() string { return "127.0.0.1:" + r.port }

// URL is "redis://127.0.0.1:PORT".
func (r *RedisServer) URL() string { return "redis://" + r.Addr() }

// Kill ends the server with SIGKILL. It may be called again.
func (r *RedisServer) Kill() {
	if r.cmd != nil {
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
		r.cmd = nil
	}
}

// Restart kills the server if it runs, starts it on the same port and files, and waits until it answers.
func (r *RedisServer) Restart() {
	r.t.Helper()
	r.Kill()
	args := []string{filepath.Join(r.dir, "redis.conf"), "--bind", "127.0.0.1", "--port", r.port, "--logfile", "redis.log", "--save", ""}
	cmd := exec.Command("redis-server", append(args, r.args...)...)
	cmd.Dir = r.dir
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.cmd = cmd
	for deadline := time.Now().Add(30 * time.Second); !r.answers(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(r.dir, "redis.log"))
			r.t.Fatalf("redis-server did not start:\n%s", log)
		}
	}
}

func (r *RedisServer) answers() bool {
	conn, err := net.Dial("tcp", r.Addr())
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = conn.Write([]byte("PING\r\n"))
	reply, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.HasPrefix(reply, "+PONG") || strings.HasPrefix(reply, "-NOAUTH")
}
