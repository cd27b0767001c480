package injection

import (
	"html"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Unicode's tag characters mirror ASCII. Models read them; screens show nothing.
const (
	tagOffset = 0xE0000
	firstTag  = tagOffset + ' '
	lastTag   = tagOffset + '~'
)

// Letters of other alphabets, and the Latin letters that they pass for.
var lookAlikes = pairs(
	"аеорсухіјѕԁһӏԛԝкАВЕКМНОРСТУХІЈЅαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡıɑᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
	"aeopcyxijsdhlqwkABEKMHOPCTYXIJSaeikvoptuxABEZHIKMNOPTYXgiaabcdefghijklmnoprstuvwyz")

var commentMarks = strings.NewReplacer("<!--", "\n", "-->", "\n")

func pairs(from, to string) map[rune]rune {
	m := map[rune]rune{}
	for i, r := range []rune(from) {
		m[r] = rune(to[i])
	}
	return m
}

// Reveal undoes a text's disguises, for a classifier to read: it decodes HTML
// entities and tag characters, drops invisible characters, opens HTML comments,
// and turns full-width, styled and look-alike letters into plain ones. Text that
// is really in another alphabet stays in it.
func Reveal(text string) string {
	for range 2 { // "&amp;#105;" is an entity escaped twice
		text = html.UnescapeString(visible(text))
	}
	text = commentMarks.Replace(norm.NFKC.String(visible(text)))
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(latinize(line))
	}
	return out.String()
}

// visible drops what takes no room, and sets each run of tag characters on its own line.
func visible(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	inTags := false
	for _, r := range text {
		isTag := r >= firstTag && r <= lastTag
		if !isTag && invisible(r) {
			continue
		}
		if isTag != inTags {
			out.WriteByte('\n')
			inTags = isTag
		}
		if isTag {
			r -= tagOffset
		}
		out.WriteRune(r)
	}
	return out.String()
}

func invisible(r rune) bool {
	if unicode.IsControl(r) {
		return !unicode.IsSpace(r)
	}
	return r > unicode.MaxASCII &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// latinize replaces the look-alikes in a line that has no other foreign letters,
// or else only in those of its words that mix them with Latin letters.
func latinize(line string) string {
	swap := func(r rune) rune {
		if plain, ok := lookAlikes[r]; ok {
			return plain
		}
		return r
	}
	if !strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
		return line
	}
	if disguised(line) {
		return strings.Map(swap, line)
	}
	var out strings.Builder
	for word := range strings.SplitAfterSeq(line, " ") {
		if disguised(word) {
			word = strings.Map(swap, word)
		}
		out.WriteString(word)
	}
	return out.String()
}

// disguised reports whether text has Latin letters, and no others but look-alikes.
func disguised(text string) bool {
	latin := false
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			latin = true
		} else if _, alike := lookAlikes[r]; !alike && unicode.IsLetter(r) {
			return false
		}
	}
	return latin
}
