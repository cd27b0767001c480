package document

import (
	"crypto/md5"
	"crypto/rc4"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const pdfImage = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"

// pdfLines sets lines 12 points apart, from y points below the top. Font R is regular and B is bold.
func pdfLines(font string, size, x, y int, lines ...string) string {
	var out strings.Builder
	for i, l := range lines {
		fmt.Fprintf(&out, "BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, 792-y-12*i, l)
	}
	return out.String()
}

func pdfOf(pages ...string) []byte {
	return pdfWith("", func(_ int, s string) string { return s }, pages)
}

func pdfWith(trailer string, seal func(object int, stream string) string, pages []string) []byte {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}
	const font = "<</Type/Font/Subtype/Type1/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>/BaseFont/Courier"
	var kids strings.Builder
	for _, content := range pages {
		n := len(objects) + 1
		fmt.Fprintf(&kids, "%d 0 R ", n)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R/Resources<</Font<</R%s>>/B%[2]s-Bold>>>>>>>>", n+1, font),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), seal(n+1, content)))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), &kids)
	out, index := []byte("%PDF-1.4\n"), []byte("0000000000 65535 f \n")
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n", len(objects)+1, index, trailer, len(out))
}

// pdfLocked encrypts with revision 2 of the standard security handler, and forbids copying.
func pdfLocked(userPassword string, pages ...string) []byte {
	const padding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"
	hash := func(text string, n int) []byte { sum := md5.Sum([]byte(text)); return sum[:n] }
	crypt := func(key []byte, text string) string {
		cipher, _ := rc4.NewCipher(key)
		out := []byte(text)
		cipher.XORKeyStream(out, out)
		return string(out)
	}
	user := (userPassword + padding)[:32]
	owner := crypt(hash(("owner" + padding)[:32], 5), user)
	key := hash(user+owner+"\xc0\xff\xff\xffid", 5)
	trailer := fmt.Sprintf("/ID[(id)(id)]/Encrypt<</Filter/Standard/V 1/R 2/P -64/O<%x>/U<%x>>>", owner, crypt(key, padding))
	return pdfWith(trailer, func(object int, stream string) string {
		return crypt(hash(string(key)+string([]byte{byte(object), 0, 0, 0, 0}), 10), stream)
	}, pages)
}

func TestPDFLayout(t *testing.T) {
	body := func(y int, lines ...string) string { return pdfLines("R", 10, 72, y, lines...) }
	framed := func(n int, content string) string {
		return body(30, "Acme handbook") + content + body(750, fmt.Sprintf("Revision 7, sheet %d", n+40)) +
			"BT /R 40 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n"
	}
	var interleaved string
	for i, pair := range [][2]string{
		{"The left column has to be read", "and only then does the reader"},
		{"from the top to the bottom, in", "move to the right column, even"},
		{"the way that any person would", "if the file has stored the two"},
		{"read it on a sheet of paper,", "of them line by line in turn."},
	} {
		interleaved += body(100+12*i, pair[0]) + pdfLines("R", 10, 280, 100+12*i, pair[1])
	}
	for name, c := range map[string]struct {
		file []byte
		want []Block
	}{
		"hyphens and ligatures": {
			pdfOf(body(100, `The \001rst buyer may termi-`, "nate, but pays any non-", "refundable fee and set-", "up costs of the Anglo-", "French set-up, both pre-", "and post-sale.")),
			[]Block{{Page: 1, Text: "The first buyer may terminate, but pays any non-refundable fee and set-up costs of the Anglo-French set-up, both pre- and post-sale."}},
		},
		"running heads, and a footnote inside a paragraph": {
			pdfOf(framed(1, body(680, "Refunds are paid within thirty days", "of the day on which we get the")+pdfLines("R", 7, 72, 720, "1 Working days.")),
				framed(2, body(100, "Goods back from you.")), framed(3, body(100, "Nothing else is owed."))),
			[]Block{
				{Page: 1, Text: "Refunds are paid within thirty days of the day on which we get the Goods back from you."},
				{Page: 1, Text: "1 Working days."}, {Page: 3, Text: "Nothing else is owed."},
			},
		},
		"columns": {
			pdfOf(pdfLines("B", 18, 150, 60, "On reading in order") + interleaved + pdfLines("R", 10, 300, 760, "- 1 -")),
			[]Block{{Kind: Heading, Level: 1, Page: 1, Text: "On reading in order"}, {Page: 1, Text: "The left column has to be read " +
				"from the top to the bottom, in the way that any person would read it on a sheet of paper, and only then does the reader " +
				"move to the right column, even if the file has stored the two of them line by line in turn."}},
		},
		"clauses and lists": {
			pdfOf(pdfLines("B", 10, 72, 80, "4 Fees") + body(100, "4.1 The fees are as stated in Section", "4.2. They are due at once.", "4.2 They cover:", `\225 hosting`, `    \225 backups`)),
			[]Block{
				{Kind: Heading, Level: 1, Page: 1, Text: "4 Fees"}, {Page: 1, Text: "4.1 The fees are as stated in Section 4.2. They are due at once."},
				{Page: 1, Text: "4.2 They cover:"}, {Kind: Item, Level: 1, Page: 1, Text: "hosting"}, {Kind: Item, Level: 2, Page: 1, Text: "backups"},
			},
		},
		"table": {
			pdfOf(pdfLines("B", 10, 72, 100, "Plan") + pdfLines("B", 10, 200, 100, "Price") + body(112, "Free", "Team") +
				pdfLines("R", 10, 200, 112, "$0", "$25") + pdfLines("R", 6, 218, 120, "1")),
			[]Block{{Kind: Row, Page: 1, Text: "Plan: Free; Price: $0"}, {Kind: Row, Page: 1, Text: "Plan: Team; Price: $25^1"}},
		},
		"contents, and headers that name their chapter": {
			pdfOf(body(30, "Contents          1")+body(100, "1.1 Fees . . . . . . 2"), body(30, "Fees              2")+body(100, "Pay now."), body(30, "Term              3")),
			[]Block{{Kind: Row, Page: 1, Text: "1.1 Fees | 2"}, {Page: 2, Text: "Pay now."}},
		},
		"sideways page": {
			pdfOf("0 1 -1 0 800 0 cm\n" + body(300, "This page is turned", "on its side.")),
			[]Block{{Page: 1, Text: "This page is turned on its side."}},
		},
		"pictured cover and blank page": {
			pdfOf(pdfImage+pdfLines("B", 24, 72, 300, "Report"), "", body(100, "Sales rose this year.")),
			[]Block{{Kind: Heading, Level: 1, Page: 1, Text: "Report"}, {Page: 3, Text: "Sales rose this year."}},
		},
		"owner password": {pdfLocked("", body(100, "Open to all.")), []Block{{Page: 1, Text: "Open to all."}}},
	} {
		if doc, err := Read("a.PDF", c.file); err != nil || !slices.Equal(doc.Blocks, c.want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", name, doc.Blocks, err, c.want)
		}
	}
}

func TestPDFErrorsNameTheirCause(t *testing.T) {
	text := pdfLines("R", 10, 72, 100, "Some text.")
	whole := pdfOf(text, text)
	for _, c := range []struct {
		file []byte
		want string
	}{
		{pdfOf(pdfImage), "is scanned"},
		{pdfOf(pdfImage + pdfLines("R", 8, 72, 780, "Scanned with an app")), "is scanned"},
		{pdfLocked("secret", text), "encrypted"},
		{whole[:len(whole)*2/3], "corrupt: its end is missing"},
		{[]byte("%PDF-1.4\nnoise\n%%EOF"), "corrupt: its structure"},
		{[]byte("<html>"), "corrupt: it does not begin"},
		{[]byte(strings.Replace(string(whole), "5 0 R ]", "9 0 R ]", 1)), "page 2 of the PDF is corrupt"},
		{pdfOf(make([]string, 2001)...), "more than 2000 pages"},
		{pdfOf(""), "no text"},
	} {
		if _, err := Read("a.pdf", c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAPictureOnTheCoverDoesNotCostTheRest(t *testing.T) {
	doc, err := Read("a.pdf", pdfOf(pdfImage, pdfLines("R", 10, 72, 100, "Some text.")))
	if err != nil || len(doc.Blocks) != 1 || !strings.Contains(doc.Unread, "no text on 1 of its pages, first on page 1") {
		t.Errorf("got %+v (%v)", doc, err)
	}
}
