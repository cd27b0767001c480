//go:build unix

package direct

import (
	"errors"
	"net"
	"syscall"
)

const canPeek = true

// isQuiet reports whether the server has neither closed an idle connection nor written to it.
func isQuiet(c net.Conn) (quiet bool) {
	socket, ok := c.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		var stray [1]byte
		_, err := syscall.Read(int(fd), stray[:]) // Go's sockets never block.
		quiet = errors.Is(err, syscall.EAGAIN)
	}) == nil && quiet
}
