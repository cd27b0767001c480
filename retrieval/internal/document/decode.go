package document

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"plumbline/internal/textfile"
)

var errBinary = errors.New("the file is binary, not text")

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

var tidy = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\f", "\n\n", "\v", "\n",
	"\u2028", "\n", "\u2029", "\n\n", "\u00a0", " ",
	"\ufeff", "", "\u00ad", "", "\x1a", "", // byte order mark, soft hyphen, DOS end of file
)

// decoded makes a reader of bytes from a reader of clean UTF-8.
func decoded(read func(text string) (Document, error)) func([]byte) (Document, error) {
	return func(data []byte) (Document, error) {
		data = textfile.Decode(data)
		if isBinary(data) {
			return Document{}, errBinary
		}
		text := string(data)
		return read(norm.NFC.String(tidy.Replace(colourCode.ReplaceAllString(text, ""))))
	}
}

func isBinary(data []byte) bool {
	controls := 0
	for _, b := range data {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a\x1b", rune(b)) {
			controls++
		}
	}
	return controls > 1+len(data)/50 || bytes.IndexByte(data, 0) >= 0 || bytes.HasPrefix(data, []byte("%PDF-"))
}

// decodeData decodes a file whose line ends are syntax. Its reader cleans each value after parsing.
func decodeData(data []byte) (string, error) {
	if data = textfile.Decode(data); isBinary(data) {
		return "", errBinary
	}
	return dataTidy.Replace(colourCode.ReplaceAllString(string(data), "")), nil
}

var dataTidy = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")
