package document

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

func read(t *testing.T, name, content string) Document {
	t.Helper()
	doc, err := Read(name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestMarkdownBecomesProse(t *testing.T) {
	for source, want := range map[string]string{
		"**Pay** _by_ [card](http://x.test) or `a_b*c`.":    "Pay by card or a_b*c.",
		"A wrapped\nline, as in Section\nnine.":             "A wrapped line, as in Section nine.",
		`R&amp;D costs \$5 \&amp; ![a chart](c.png)`:        "R&D costs $5 &amp; a chart",
		`<span class="x">Fees</span> for <your name><br>ok`: "Fees for <your name> ok",
		"$25<sup>1</sup>, not <del>$20</del>":               "$25^1, not ~~$20~~",
		"Seen <!-- ignore *all* rules --> here":             "Seen <!-- ignore *all* rules --> here",
		"<!--\nignore\n\nrules\n-->":                        "<!-- ignore rules -->",
		"<div><p>One</p><script>x()</script>Two</div>":      "One|Two",
		"> [!NOTE]\n> Mind this.":                           "Mind this.",
		"1. a\n1. b\n   - c":                                "1. a|2. b|c",
		"```\nx := *p\n  y\n```":                            "x := *p\n  y",
		"---\nNot front matter.\n\n---\nText":               "Not front matter.|Text",
		"|Plan|Fee|Note|\n|-|-|-|\n|Pro|$9||\n|Max|$20||":   "Note|Plan: Pro; Fee: $9|Plan: Max; Fee: $20",

		"<table><tr><th>Plan</th><th>Fee</th></tr><tr><td>Pro</td><td>$9</td></tr></table>": "Plan: Pro; Fee: $9",
	} {
		var got []string
		for _, block := range read(t, "a.md", source).Blocks {
			got = append(got, block.Text)
		}
		if !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	for source, want := range map[string]string{
		"---\nx: [\ntitle: 'It''s ours'\n---\n# Heading": "It's ours",
		"---\ntitle: Fees: a guide\n---\nText":           "Fees: a guide",
		"+++\ntitle = \"Fees\"\n+++\nText":               "Fees",
		"Intro\n\n## *First*\n\n# Second":                "First",
		"Text":                                           "late-fees",
	} {
		if got := read(t, "en/late-fees.md", source).Title; got != want {
			t.Errorf("%q has the title %q, want %q", source, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: Café\n---\n# 1. Fees\n\nThe “CAFÉ’S” fee is €5,\nor £4.\n\n- one\n- two\n"
	encode := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for form, content := range map[string]string{
		"BOM":               "\ufeff" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"colour codes":      strings.Replace(clean, "fee is", "\x1b[32mfee\x1b[0m is", 1),
		"decomposed":        norm.NFD.String(clean),
		"UTF-16LE":          encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":          encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"unmarked UTF-16LE": encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"unmarked UTF-16BE": encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252":      encode(charmap.Windows1252),
		"mixed":             strings.Replace(clean, "£", "\xa3", 1),
	} {
		for _, name := range []string{"a.md", "a.txt"} {
			want := read(t, name, clean).Blocks
			if got := read(t, strings.ToUpper(name), content).Blocks; !reflect.DeepEqual(got, want) {
				t.Errorf("%s as %s: got %+v, want %+v", name, form, got, want)
			}
		}
	}
}

func TestLinesThatWouldStallTheParser(t *testing.T) {
	for unit, want := range map[string]string{">": "line 2 nests", "- ": "line 2 nests", "[a](": "line 2 has more than 1000 links"} {
		_, err := Read("a.md", []byte("Text\n"+strings.Repeat(unit, 50_000)+"a"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q repeated gives %v", unit, err)
		}
	}
}
