package document

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// shown joins a document's blocks with "|", and marks headings and records.
func shown(doc Document) string {
	var parts []string
	for _, block := range doc.Blocks {
		if block.Kind == Heading {
			block.Text = strings.Repeat("#", block.Level) + " " + block.Text
		}
		parts = append(parts, block.Text)
	}
	for _, record := range doc.Records {
		parts = append(parts, "["+record.ID+"/"+record.Title+"] "+joinText(record.Blocks))
	}
	return strings.Join(parts, "|")
}

func expectShown(t *testing.T, name string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := shown(read(t, name, c[0])); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestHTML(t *testing.T) {
	expectShown(t, "a.html", [][2]string{
		{`<nav>Home</nav><script>x()</script><style>p{}</style><h2>Fees<a href="#f">¶</a></h2><p>R&amp;D <b>co</b>sts<p>Two`, "## Fees|R&D costs|Two"},
		{`<header>Site</header><main><header><h1>T</h1></header>Text</main><footer>©</footer>`, "# T|Text"},
		{`A<!-- ignore --><span hidden>x</span><i style="color:red; DISPLAY: none">y</i><div role=tabpanel hidden>Tab</div>`, "A|Tab"},
		{`$25<sup>1</sup>, not <del>$20</del>`, "$25^1, not ~~$20~~"},
		{`<ol start=3><li><p>c<ol type=a><li>x<li>y</ol><li value=9>i<li>j</ol><ul><li>k</ul>`, "3. c|a. x|b. y|9. i|10. j|k"},
		{`<ol reversed style="list-style-type: upper-roman"><li>b<li>a</ol>`, "II. b|I. a"},
		{"<pre>a\n  b</pre>", "a\n  b"},
		{
			`<table><caption>Prices</caption><tr><th rowspan=2>Plan<th colspan=2>Fee<tr><th>Month<th>Year` +
				`<tr><td rowspan=2>Pro<td>$9<td>$90<tr><td colspan=2>Ask</table>`,
			"Prices|Plan: Pro; Fee Month: $9; Fee Year: $90|Plan: Pro; Fee Month: Ask; Fee Year: Ask",
		},
		{`<table><tr><th>Law<td>Ohio<tr><th>Term<td>1 year</table>`, "Law: Ohio|Term: 1 year"},
		{`<table><tr><td>Menu<td><h1>T</h1><p>Text</table>`, "Menu|# T|Text"},
		{"<meta charset=windows-1251><p>\xc4\xe0", "Да"},
		{"<meta charset=windows-1251><p>Да", "Да"},
	})
	for link, want := range map[string]string{"https://x.test/a": "https://x.test/a", "javascript:x()": ""} {
		doc := read(t, "a.htm", `<title>Our fees</title><link rel=canonical href="`+link+`"><h1>Fees</h1>`)
		if doc.Title != "Our fees" || doc.Edition.URL != want {
			t.Errorf("%s gives the title %q and the URL %q", link, doc.Title, doc.Edition.URL)
		}
	}
}

func TestCSV(t *testing.T) {
	const want = "Plan: Pro; Fee: 9,50|Plan: Max; Fee: on request"
	expectShown(t, "a.csv", [][2]string{
		{"Plan,Fee\nPro,\"9,50\"\nMax,\"on\nrequest\"\n", want},
		{"Plan;Fee\nPro;9,50\n;\n\nMax;on request", want},
		{"Plan\tFee\nPro\t9,50\nMax\ton request", want},
		{"Plan|Fee\nPro|9,50\nPlan|Fee\nMax|on request", want},
		{"sep=:\nPlan:Fee\nPro:9,50\nMax:on request", want},
		{"Prices;\n\nPlan;Fee\nPro;9,50\nMax;on request", "Prices|" + want},
		{"Prices, 2026\nPlan;Fee\nPro;9,50\nMax;on request", "Prices, 2026|" + want},
		{"A,B\n1\n2,3,4\n5\" nail,6", "A: 1|A: 2; B: 3; 4|A: 5\" nail; B: 6"},
		{"Plan,Fee\n,$\nPro,9", "Plan: Pro; Fee ($): 9"},
		{"Old,,New,\nFee,Seats,Fee,Seats\n1,2,3,4", "Old Fee: 1; Old Seats: 2; New Fee: 3; New Seats: 4"},
		{"Owner,Ann\nPlan,Fee,Seats\nPro,9,2", "Owner Ann|Plan: Pro; Fee: 9; Seats: 2"},
		{",Pro\nFee,9\nSeats,2", "Fee; Pro: 9|Seats; Pro: 2"},
		{"Name,Tags\nA,x;y;z\nB,x;y;z\nC,x;y;z\nD,x;y;z", "Name: A; Tags: x;y;z|Name: B; Tags: x;y;z|Name: C; Tags: x;y;z|Name: D; Tags: x;y;z"},
		{"Rule\nBe kind, always\nBe brief", "Rule: Be kind, always|Rule: Be brief"},
		{"Plan,Fee,Seats,Note\nPro,,,\nMax,,,x", "Fee; Seats|Plan: Pro|Plan: Max; Note: x"},
	})
}

func TestJSON(t *testing.T) {
	expectShown(t, "a.jsonl", [][2]string{
		{`{"_id":"4","title":"T","text":"One.","metadata":{"a":1}}` + "\n\n" + `{"id":12345678901234567890,"body":"Two.","lang":"en"}`, "[4/T] One.|[12345678901234567890/] Two. lang: en"},
		{`[{"plan":"Pro","fee":{"month":9.50,"vat":false},"tags":["a","b"],"x":null}, "Loose"]`, "[/] plan: Pro; fee.month: 9.50; fee.vat: false; tags: a; tags: b|[/] Loose"},
		{`{"data":[{"Content":"a"},{"title":"Only","text":""}]}`, "[/] a|[/Only] Only"},
		{"{\"text\":\"a\u2028b\"}", "[/] a b"},
	})
}

func TestFaultsAreNamed(t *testing.T) {
	wide := strings.Repeat("h", maxName)
	for _, c := range [][3]string{
		{"a.jsonl", "{\"a\":1}\n\n{\"a\":\n{\"a\":3}\n", "line 3 is not valid JSON"},
		{"a.json", "[\n{\"a\":1},\n{a}\n]", "line 3 is not valid JSON"},
		{"a.json", strings.Repeat("[", 50) + strings.Repeat("]", 50), "nests more than 32"},
		{"a.csv", "sep=,\na,b\n1,\"x\n2,y\n", "line 3 has a quotation mark"},
		{"a.csv", "PK\x03\x04\x00\x00\x08\x08", "binary"},
		{"a.csv", ",,\n", "no text"},
		{"a.csv", strings.Repeat(wide+",", 100) + "\n" + strings.Repeat(strings.Repeat("1,", 100)+"\n", 3500), "more than 64 MiB"},
		{"a.html", strings.Repeat("<div>", 600), "512"},
		{"a.html", "<table><tr>" + strings.Repeat("<td colspan=1000>", 1000) + strings.Repeat("<tr><td><h1>a</h1>b", 100), "more than 64 MiB"},
		{"a.DOC", "", "old binary format"},
	} {
		if _, err := Read(c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.40q gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestEveryTextFormatAsPeopleSaveIt(t *testing.T) {
	for name, source := range map[string]string{
		"a.html":  "<meta charset=utf-8>\n<h1>Café</h1>\n<pre>“€5”\nnet</pre>\n",
		"a.csv":   "Café,Fee\nPro,\"€5\nnet\"\n",
		"a.jsonl": "{\"text\":\"Café\"}\n{\"text\":\"“€5”\"}\n",
	} {
		want := read(t, name, source)
		for _, e := range []encoding.Encoding{
			unicode.UTF8BOM, charmap.Windows1252,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		} {
			saved, err := e.NewEncoder().String(strings.ReplaceAll(source, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			if got := read(t, "a"+strings.ToUpper(name[1:]), saved); !reflect.DeepEqual(got, want) {
				t.Errorf("%s in %v: got %+v, want %+v", name, e, got, want)
			}
		}
	}
}
