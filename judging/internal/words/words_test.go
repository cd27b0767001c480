package words

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFormsOfOneWordShareAStem(t *testing.T) {
	stems := func(text string) (all []string) {
		for _, word := range Split(text) {
			all = append(all, word.Stem)
		}
		return all
	}
	for _, pair := range [][2]string{
		{"$5,000.00", "5000"}, {"twelve months", "12 month"}, {"20kg", "20 KG"}, {"3rd", "03"},
		{"can’t", "can not"}, {"doesn't", "does not"}, {"Zoë's café", "zoe cafe"}, {"paid", "paying"},
	} {
		if a, b := stems(pair[0]), stems(pair[1]); !slices.Equal(a, b) {
			t.Errorf("%q gives %q, but %q gives %q", pair[0], a, pair[1], b)
		}
	}
	for _, pair := range [][2]string{{"2.5", "25"}, {"100", "1"}, {"0.5", "5"}} {
		if slices.Equal(stems(pair[0]), stems(pair[1])) {
			t.Errorf("%q equals %q", pair[0], pair[1])
		}
	}
}

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"Dr. Vale set rule No. 3 at 2.5 mg. It lapses in May.": {"Dr. Vale set rule No. 3 at 2.5 mg.", "It lapses in May."},
		"See Section N. U.S. law applies, e.g. Title 17.":      {"See Section N.", "U.S. law applies, e.g. Title 17."},
		"**_Cap._ See [the terms](https://x.test/a_b).**":      {"Cap.", "See the terms."},
		`<span id="1.1">R&amp;D</span> uses 2*3 of a_b.`:       {"R&D uses 2*3 of a_b."},
		"\uFEFFYou may not\r\nShare it.\r\n\r\nLimit: 20 kg":   {"You may not Share it.", "Limit: 20 kg"},
		"Do not:\n\n- smoke\n- bring:\n  1. dogs\n- run\n\nBye": {
			"Do not:", "Do not: smoke", "Do not: bring:", "Do not: bring: dogs", "Do not: run", "Bye",
		},
		"| Plan | Price |\n|---|--:|\n| **Pro** | $9 |": {"Plan; Price", "Plan: Pro; Price: $9"},
		"退款需要五天。运费不退。":                                  {"退款需要五天。", "运费不退。"},
		`{"orders": [{"id": 7, "isPaid": true}, {"id": 8, "ship_to": null}]}`: {
			"orders id: 7; is Paid: yes", "orders id: 8; ship to: unknown",
		},
		"{\"a\": 1}\n{\"a\": 2}": {"a: 1", "a: 2"},
		`{"cut": "off`:           {`{"cut": "off`},
	} {
		var got []string
		for _, sentence := range Sentences(text) {
			got = append(got, sentence.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestSentencesOfAJSONStringKeepTheirPlace(t *testing.T) {
	text := `{"note": "` + strings.Repeat(`Caf\u00e9 \"open\".\n`, 10) + `Closed on Sunday."}`
	all := Sentences(text)
	last := all[len(all)-1]
	if all[0].String() != `note: Café "open".` || text[last.Start:last.End] != "Closed on Sunday." {
		t.Errorf("got %+v", all)
	}
}

func TestALongListKeepsItsLeadInEveryWindow(t *testing.T) {
	all := Sentences("Customer will not: " + strings.Repeat("copy the service for others; ", 40) + "or resell it.")
	if last := all[len(all)-1]; last.Lead != "Customer will not:" || !strings.HasSuffix(last.Text, "resell it.") {
		t.Errorf("got %+v", last)
	}
}

func TestAnyTextGivesShortSentencesInOrderAndLosesNoWord(t *testing.T) {
	pieces := []string{"needle ", " ", "\n", ". ", ":", "- ", "|", "---", "*", "# ", "é", "語", "\xff", "\x00", "1.", `"`, "{", "[",
		"]", "<b>", "\\", "\u00A0", strings.Repeat("x", 3000), strings.Repeat("a ", 120)}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		start, read := 0, ""
		for _, s := range Sentences(text) {
			if s.Start < start || s.End <= s.Start || s.End > len(text) || len(s.Text) > 8000 {
				t.Fatalf("bad sentence %+v", s)
			}
			start, read = s.Start, read+s.Text
			Foreign(s.Text)
		}
		if strings.Contains(text, " needle ") && !strings.Contains(read, "needle") {
			t.Fatal("a word is lost")
		}
	})
}

func TestForeign(t *testing.T) {
	for _, text := range []string{
		"Die Gebühr beträgt 25 Euro.", "Das Limit ist 20 kg.", "La tarifa es de 25 euros.", "Les frais sont de 25 euros.",
		"La penale è di 25 euro.", "A taxa de atraso é de 25 euros.", "De boete is 25 euro voor een late betaling.",
		"Opłata za opóźnienie wynosi 25 zł.", "Штраф составляет 25 долларов.", "滞纳金为25美元。", "GitHubの料金は25ドルです。",
		"연체료는 25달러입니다.", "رسوم التأخير 25 دولارًا.", "Gecikme ücreti 25 dolardır.", "Biaya keterlambatan adalah 25 dolar untuk anggota.",
	} {
		if !Foreign(text) {
			t.Errorf("%q is taken for English", text)
		}
	}
	for _, text := range []string{
		"Limit: 20 kg", "$25", "José Müller leads Société Générale.", "Banco de la Nación: 4.5% APR", "Los Angeles, El Paso, Las Vegas",
		"Ludwig van der Rohe died 1969.", "Tokyo is written 東京都.", "Café menu: crème brûlée, $9", "Dose: 5 μg per kg",
		"Preheat oven, add garlic, simmer gently.", "Smith et al. report 12% de facto growth.", "Pro plan: unlimited repos, priority support",
	} {
		if Foreign(text) {
			t.Errorf("%q is taken for foreign", text)
		}
	}
}
