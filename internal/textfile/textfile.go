// Package textfile reads text however an editor or spreadsheet saved it.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ToUTF8 is Decode, after which every line ends in "\n".
func ToUTF8(raw []byte) []byte {
	text := bytes.ReplaceAll(Decode(raw), []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// Decode reads UTF-8, UTF-16, UTF-32 or Windows-1252, and drops a byte order mark.
func Decode(raw []byte) []byte {
	if wide := wideEncoding(raw); wide != nil {
		if text, err := wide.NewDecoder().Bytes(raw); err == nil {
			raw = text
		}
	}
	if raw = bytes.TrimPrefix(raw, []byte("\ufeff")); utf8.Valid(raw) {
		return raw
	}
	return []byte(decodeWindows1252(raw))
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
