package fake

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
)

// NewRedis starts a server that answers each command with the raw reply under its
// lower-case name, or else with an error. The caller must close it.
func NewRedis(replies map[string]string) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go answerRedis(conn, replies)
		}
	}()
	return listener
}

func answerRedis(conn net.Conn, replies map[string]string) {
	defer conn.Close()
	for in := bufio.NewReader(conn); ; {
		name, err := readCommand(in)
		if err != nil {
			return
		}
		reply, known := replies[name]
		if !known {
			reply = "-ERR unknown command\r\n"
		}
		_, _ = io.WriteString(conn, reply) // The next read fails too.
	}
}

func readCommand(in *bufio.Reader) (name string, err error) {
	var words, size int
	if _, err := fmt.Fscanf(in, "*%d\n", &words); err != nil {
		return "", err
	}
	for i := range words {
		if _, err := fmt.Fscanf(in, "$%d\n", &size); err != nil {
			return "", err
		}
		word := make([]byte, size+len("\r\n"))
		if _, err := io.ReadFull(in, word); err != nil {
			return "", err
		}
		if i == 0 {
			name = strings.ToLower(string(word[:size]))
		}
	}
	return name, nil
}
