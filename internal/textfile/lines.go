package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EachLine visits each line that is not blank as soon as it has arrived, decoded
// as by ToUTF8. Lines count from 1, and are valid only during the call.
func EachLine(source io.Reader, maxBytes int, visit func(number int, line []byte) error) error {
	lines := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxBytes)
	number := 0
	for lines.Scan() {
		// A file whose lines end in CR alone arrives here as one.
		for line := range bytes.SplitSeq(ToUTF8(lines.Bytes()), []byte("\n")) {
			if number++; len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over the limit of %d bytes", number+1, maxBytes)
	}
	return lines.Err()
}
