package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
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
		text, err := decode(data)
		if err != nil {
			return Document{}, err
		}
		return read(norm.NFC.String(tidy.Replace(colourCode.ReplaceAllString(text, ""))))
	}
}

func decode(data []byte) (string, error) {
	if wide := wideEncoding(data); wide != nil {
		var err error
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", fmt.Errorf("decode text: %w", err)
		}
	}
	if isBinary(data) {
		return "", errBinary
	}
	if utf8.Valid(data) {
		return string(data), nil
	}
	return decodeWindows1252(data), nil
}

// decodeWindows1252 also reads UTF-8 into which a paste has left a few bytes of it.
func decodeWindows1252(data []byte) string {
	lead := 0 // of UTF-8 characters over stray bytes
	for _, r := range string(data) {
		if r == utf8.RuneError {
			lead--
		} else if r >= utf8.RuneSelf {
			lead++
		}
	}
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if lead < 0 || r == utf8.RuneError && size == 1 {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, and UTF-16 without
// one by the zero byte that goes with each ASCII character.
func wideEncoding(data []byte) encoding.Encoding {
	var zeros [2]int
	sample := data[:min(len(data), 4096)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostlyZero := func(side int) bool { return zeros[side] > len(sample)/16 && zeros[side] > 8*zeros[1-side] }
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), starts("\xfe\xff"), mostlyZero(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostlyZero(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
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
