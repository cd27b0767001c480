package document

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

const (
	testStyles = `<styles>
<style styleId="Kop1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Mine"><basedOn val="Kop1"/></style>
<style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Loop"><basedOn val="Loop"/></style>
<style styleId="TOC1"><name val="toc 1"/></style></styles>`
	testNumbering = `<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/><lvlText val="Article %1"/></lvl>
<lvl ilvl="1"><start val="1"/><pStyle val="Clause"/><isLgl/><lvlText val="%1.%2"/></lvl>
<lvl ilvl="2"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="(%3)"/></lvl>
<lvl ilvl="3"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num></numbering>`
)

func zipped(t *testing.T, parts map[string]string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = w.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func wordFile(t *testing.T, body string) string {
	t.Helper()
	return zipped(t, map[string]string{
		"word/document.xml": "<document><body>" + body + "</body></document>",
		"word/styles.xml":   testStyles, "word/numbering.xml": testNumbering,
		"word/header1.xml":   "<hdr>" + para("", "Running header") + "</hdr>",
		"word/footnotes.xml": `<footnotes><footnote id="7">` + para("", "Net.") + `</footnote></footnotes>`,
	})
}

func run(text string) string { return "<r><t>" + text + "</t></r>" }

func para(properties, text string) string {
	return "<p><pPr>" + properties + "</pPr>" + run(text) + "</p>"
}

func TestDOCX(t *testing.T) {
	styled := func(style, text string) string { return para(`<pStyle val="`+style+`"/>`, text) }
	item := func(list, level int, text string) string {
		return para(fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="%d"/></numPr>`, level, list), text)
	}
	tc := func(properties, text string) string {
		return "<tc><tcPr>" + properties + "</tcPr>" + para("", text) + "</tc>"
	}
	box := "<txbxContent>" + para("", "Box") + "</txbxContent>"
	for _, c := range [][2]string{
		{
			styled("TOC1", "Fees 3") + styled("Kop1", "Fees") + styled("Clause", "A.") + item(1, 2, "x") + item(1, 2, "y") + item(1, 3, "dot") +
				styled("Clause", "B.") + item(1, 2, "z") + styled("Mine", "Term") + styled("Clause", "C."),
			"# Article I Fees|1.1 A.|(a) x|(b) y|dot|1.2 B.|(a) z|# Article II Term|2.1 C.",
		},
		{item(1, 0, "a") + item(2, 0, "b") + item(2, 0, "c") + item(0, 0, "d"), "Article I a|Article IX b|Article X c|d"},
		{para(`<outlineLvl val="1"/>`, "Scope") + styled("Loop", "Text"), "## Scope|Text"},
		{
			`<p><pPr><rPr><del/></rPr></pPr>` + run("Pay in ") + `<del><r><delText>30</delText></r></del></p><p><ins>` + run("60") +
				`</ins><moveFrom>` + run("x") + `</moveFrom><r><rPr><vanish/></rPr><t>y</t></r><r><instrText>REF</instrText></r></p>`,
			"Pay in 60",
		},
		{`<sdt><sdtContent><p>` + run("$25") + `<r><footnoteReference id="7"/></r></p></sdtContent></sdt>`, "$25^1|^1 Net."},
		{`<p>` + run("See") + `<r><AlternateContent><Choice>` + box + `</Choice><Fallback>` + box + `</Fallback></AlternateContent></r></p>`, "See|Box"},
		{
			`<tbl><tr>` + tc(`<gridSpan val="2"/>`, "Prices") + `</tr><tr><trPr><tblHeader/></trPr>` + tc("", "Plan") + tc("", "Fee") + `</tr><tr>` +
				tc(`<vMerge val="restart"/>`, "Pro") + tc("", "$9") + `</tr><tr>` + tc("<vMerge/>", "") + tc("", "$8") +
				`</tr><tr><trPr><del/></trPr>` + tc("", "Old") + tc("", "$1") + `</tr></tbl>`,
			"Prices|Plan: Pro; Fee: $9|Plan: Pro; Fee: $8",
		},
	} {
		if got := shown(read(t, "a.docx", wordFile(t, c[0]))); got != c[1] {
			t.Errorf("got %q\nwant %q", got, c[1])
		}
	}
}

func TestDOCXThatCannotBeRead(t *testing.T) {
	many := map[string]string{}
	for i := range maxParts + 1 {
		many[strconv.Itoa(i)] = ""
	}
	for _, c := range [][2]string{
		{"\xd0\xcf\x11\xe0E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00", "encrypted"},
		{"\xd0\xcf\x11\xe0", "old binary format"},
		{wordFile(t, para("", "Text"))[:200], "corrupt"},
		{wordFile(t, "<p>"), "corrupt"},
		{zipped(t, map[string]string{"xl/workbook.xml": "<a/>"}), "no document body"},
		{wordFile(t, strings.Repeat("<p>", 300)), "nests more than 256"},
		{wordFile(t, strings.Repeat(" ", maxUnpacked)), "unpacks to more than 64 MiB"},
		{zipped(t, many), "more than 10000 entries"},
	} {
		if _, err := Read("a.docx", []byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
}

func TestDOCXSavedByWord(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "docs/contracts/bonterms-cloud-terms-playbook.docx"))
	if err != nil {
		t.Fatal(err)
	}
	got := shown(read(t, "a.docx", string(data)))
	for _, want := range []string{"|Change Payment Period: Replace", "|Credit Tier 2; Monthly Uptime Percentage: "} {
		if !strings.Contains(got, want) {
			t.Errorf("the text lacks %q", want)
		}
	}
}
