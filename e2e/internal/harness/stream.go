package harness

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
)

// Stream is a reply that is still being read. Its Reply holds what has come so far.
type Stream struct {
	Reply
	// Comments counts the comment lines, such as heartbeats.
	Comments int

	t     testing.TB
	body  io.Closer
	lines *bufio.Reader
	read  strings.Builder
}

func newStream(t testing.TB, response *http.Response) *Stream {
	s := &Stream{t: t, body: response.Body, lines: bufio.NewReader(response.Body)}
	s.Status, s.Header = response.StatusCode, response.Header
	t.Cleanup(s.Leave)
	return s
}

// Until reads until done is true, and fails the test if the reply ends first.
func (s *Stream) Until(done func() bool) {
	s.t.Helper()
	for !done() {
		if !s.readLine() && !done() {
			s.t.Fatalf("the reply (status %d) ended too soon:\n%.3000s", s.Status, s.Body)
		}
	}
}

// UntilText reads until the first choice's text holds the given one.
func (s *Stream) UntilText(text string) {
	s.t.Helper()
	s.Until(func() bool { return strings.Contains(s.Text(), text) })
}

// Rest reads to the end.
func (s *Stream) Rest() *Reply {
	s.t.Helper()
	defer s.Leave()
	for more := true; more; {
		more = s.readLine()
	}
	return &s.Reply
}

// Leave hangs up.
func (s *Stream) Leave() { _ = s.body.Close() }

// readLine knows only one-line events that end in LF, as the simplest clients do.
func (s *Stream) readLine() (more bool) {
	s.t.Helper()
	line, err := s.lines.ReadString('\n')
	s.read.WriteString(line)
	s.Body = s.read.String()
	if err != nil && !errors.Is(err, io.EOF) {
		s.t.Fatalf("reading the reply: %v; so far:\n%.3000s", err, s.Body)
	}
	if data, ok := strings.CutPrefix(line, "data: "); ok {
		s.Events = append(s.Events, strings.TrimSuffix(data, "\n"))
	} else if strings.HasPrefix(line, ":") {
		s.Comments++
	}
	return err == nil
}
