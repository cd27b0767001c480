package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc.
const tick = 10 * time.Millisecond

// process is a running proxy.
type process struct {
	address string
	pid     int
	// stop kills it, and waits until it has gone.
	stop func()
}

// start runs a peer in a folder of its own under dir, and waits until it listens.
func (p peer) start(ctx context.Context, dir, upstream string) (*process, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	if dir, err = os.MkdirTemp(dir, p.name); err != nil {
		return nil, err
	}
	args, err := p.configure(dir, address, upstream)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	cmd := exec.Command(p.binary, args...)
	cmd.Dir, cmd.Stderr = dir, &output
	// These would send Plumbline to the developer's own chat server or collector.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENAI_") || strings.HasPrefix(entry, "OTEL_")
	})
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	running := &process{address: address, pid: cmd.Process.Pid, stop: func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}}
	if err := awaitListener(ctx, address); err != nil {
		running.stop()
		return nil, fmt.Errorf("did not start: %w\n%s", err, &output)
	}
	return running, nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func awaitListener(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for sleepUntil(ctx, time.Now().Add(20*time.Millisecond)) {
		if connection, err := net.Dial("tcp", address); err == nil {
			return connection.Close()
		}
	}
	return ctx.Err()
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
