package faults

import (
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"plumbline/internal/testenv"
)

// lateBy is longer than any wait for Redis, so a stalled reply comes when its caller has moved on.
const lateBy = 1200 * time.Millisecond

// redisGarbage is not the protocol, or is a reply that fits no command.
var redisGarbage = []string{"\x00\xff<html>\r\n", "*0\r\n", "*2\r\n:99\r\n:0\r\n", ":-7\r\n", "$4\r\njunk\r\n", "*1\r\n*0\r\n", "_\r\n"}

// faultyRedis is a real Redis behind a proxy that spoils replies when told to.
type faultyRedis struct {
	server   *testenv.RedisServer
	listener net.Listener
	count    func(outcome string)

	mu           sync.Mutex
	fault        fault
	left, played int
}

func startRedis(t *testing.T, count func(outcome string)) *faultyRedis {
	r := &faultyRedis{server: testenv.Redis(t), count: count}
	var err error
	if r.listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.listener.Close() })
	address := r.server.Addr()
	go func() {
		for {
			client, err := r.listener.Accept()
			if err != nil {
				return
			}
			go r.relay(client.(*net.TCPConn), address)
		}
	}()
	return r
}

func (r *faultyRedis) url() string { return "redis://" + r.listener.Addr().String() }

// spoil plays a fault on the next replies.
func (r *faultyRedis) spoil(f fault, replies int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault, r.left = f, replies
}

func (r *faultyRedis) next() (f fault, variant int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.left == 0 {
		return "", 0
	}
	r.left--
	r.played++
	r.count("fault: redis " + string(r.fault))
	return r.fault, r.played
}

func (r *faultyRedis) relay(client *net.TCPConn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client) // Either side may hang up.
		_ = server.Close()
	}()
	for buffer := make([]byte, 64<<10); ; {
		n, err := server.Read(buffer)
		if err != nil {
			return
		}
		reply := buffer[:n]
		switch f, variant := r.next(); f {
		case stall:
			time.Sleep(lateBy)
		case reset:
			_ = client.SetLinger(0)
			return
		case truncate:
			_, _ = client.Write(reply[:n/2])
			return
		case garbage:
			reply = []byte(redisGarbage[variant%len(redisGarbage)])
		case busy:
			reply = []byte("-BUSY Redis is busy running a script\r\n")
		case broken:
			reply = []byte("-ERR something went wrong\r\n")
		}
		if _, err := client.Write(reply); err != nil {
			return
		}
	}
}
