package retrieval

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

func sectionsAndTexts(name, content string) []string {
	var got []string
	for _, p := range must(parse(name, []byte(content))).Passages {
		got = append(got, p.Section+"|"+p.Heading+"|"+p.Text)
	}
	return got
}

func TestRecordsAreNeverMerged(t *testing.T) {
	got := sectionsAndTexts("corpus.jsonl", `{"_id":"41","title":"Cats","text":"1. Cats purr."}
{"_id":"MED-7","title":"Cats","text":"They nap."}
{"text":"Dogs bark."}
{"text":"Cows low."}`)
	if want := []string{"41|Cats|1. Cats purr.", "MED-7|Cats|They nap.", "||Dogs bark.", "||Cows low."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPassageOfALongTableHasItsHeaders(t *testing.T) {
	table := "Plan,Fee\n" + strings.Repeat("Pro,9\n", 200)
	got := sectionsAndTexts("a.csv", table)
	if len(got) < 2 || strings.Count(strings.Join(got, "\n"), "Plan: Pro; Fee: 9") != 200 {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(got, sectionsAndTexts("a.csv", strings.ReplaceAll(table, ",", ";"))) {
		t.Error("semicolons give other passages")
	}
}

func TestAutomaticNumbersBecomeSections(t *testing.T) {
	item := func(level, text string) string {
		return `<p><pPr><numPr><ilvl val="` + level + `"/><numId val="1"/></numPr></pPr><r><t>` + text + `</t></r></p>`
	}
	var word bytes.Buffer
	archive := zip.NewWriter(&word)
	must(must(archive.Create("word/numbering.xml")).Write([]byte(`<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="7"/><lvlText val="%1"/></lvl><lvl ilvl="1"><start val="1"/><lvlText val="%1.%2"/></lvl>
</abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`)))
	must(must(archive.Create("word/document.xml")).Write([]byte("<document><body>" + item("0", "Fees") + item("1", "Due Date. Pay monthly.") +
		item("0", "Liability") + item("1", "Cap. It is a year's fees.") + item("1", "Waiver. No lost profits.") + "</body></document>")))
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"a.docx": word.String(),
		"a.html": `<ol start=7><li>Fees<ol><li>Due Date. Pay monthly, as Section 8 allows.</ol>` +
			`<li>Liability<ol><li>Cap. It is a year's fees.<li>Waiver. No lost profits.</ol></ol>`,
	} {
		got := sectionsAndTexts(name, content)
		if want := "§8.1|8 Liability > 8.1 Cap|8.1 Cap. It is a year's fees."; !slices.Contains(got, want) {
			t.Errorf("%s gives %q, want %q among them", name, got, want)
		}
	}
}
