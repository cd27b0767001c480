package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"plumbline/internal/fake"
)

const (
	// tick is the unit of CPU time in /proc.
	tick         = 10 * time.Millisecond
	startTimeout = 3 * time.Minute
)

// process is a running proxy.
type process struct {
	address string
	pid     int
	// startUp is how long it took to be ready.
	startUp time.Duration
	// stop kills it, and waits until it has gone.
	stop func()
}

// start runs a peer in a folder of its own under dir, and waits until it is ready.
func (p peer) start(ctx context.Context, dir string, upstream *fake.Chat) (*process, error) {
	address, addressErr := freeAddress()
	base, baseErr := url.Parse(upstream.URL())
	dir, dirErr := os.MkdirTemp(dir, p.name)
	if err := errors.Join(addressErr, baseErr, dirErr); err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "config.yaml")
	text, args := p.configure(file, address, base.Host)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return nil, err
	}
	var output bytes.Buffer
	cmd := exec.Command(p.binary, args...)
	cmd.Dir, cmd.Stderr, cmd.Env, cmd.WaitDelay = dir, &output, environment(), time.Second
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	alive, ended := context.WithCancelCause(context.Background())
	go func() { ended(cmd.Wait()) }()
	running := &process{address: address, pid: cmd.Process.Pid, stop: func() {
		_ = cmd.Process.Kill()
		<-alive.Done()
	}}
	if err := awaitReady(ctx, alive, "http://"+address+p.ready); err != nil {
		running.stop()
		return nil, fmt.Errorf("did not start: %w\n%s", err, &output)
	}
	running.startUp = time.Since(began)
	return running, nil
}

// environment keeps a peer from calling the developer's own services, or fetching a price list.
func environment() []string {
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENAI_") || strings.HasPrefix(entry, "OTEL_") || strings.HasPrefix(entry, "DATABASE_URL=")
	}), "LITELLM_LOCAL_MODEL_COST_MAP=True")
}

// load sends chat requests to the proxy. None of them can be skipped.
func (p *process) load(count int, rate float64, body func(int) []byte) load {
	return load{
		url: "http://" + p.address + "/v1/chat/completions", key: loadKey, body: body,
		count: count, rate: rate, maxOpen: count, timeout: 5 * time.Minute,
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func awaitReady(ctx, alive context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	client := &http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	for alive.Err() == nil && sleepUntil(ctx, time.Now().Add(10*time.Millisecond)) {
		if response, err := client.Get(url); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return nil
		}
	}
	return errors.Join(context.Cause(alive), ctx.Err())
}

// cpu is the user and system time of all the process's threads so far.
func (p *process) cpu() (time.Duration, error) {
	user, userErr := p.stat(14)
	system, systemErr := p.stat(15)
	return time.Duration(user+system) * tick, errors.Join(userErr, systemErr)
}

// resident is in bytes.
func (p *process) resident() (int, error) {
	pages, err := p.stat(24)
	return pages * os.Getpagesize(), err
}

// stat reads a field of /proc/PID/stat by its number in proc(5).
func (p *process) stat(number int) (int, error) {
	path := fmt.Sprintf("/proc/%d/stat", p.pid)
	line, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	// The second field is a name in brackets, and may hold spaces.
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) <= number-3 {
		return 0, fmt.Errorf("%s has no field %d", path, number)
	}
	return strconv.Atoi(fields[number-3])
}
