package figures

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

func describe(text string) string {
	var all []string
	for _, f := range Find(text) {
		kind := map[Kind]string{Date: "date", Time: "time"}[f.Kind]
		if f.Approximate {
			kind += "~"
		}
		all = append(all, strings.Join(strings.Fields(fmt.Sprintf("%s %.12g %s %s", kind, f.Value, f.Unit, f.Noun)), " "))
	}
	return strings.Join(all, "; ")
}

var findings = map[string]string{
	"within fourteen (14) days":  "14 day",
	"a 30-day trial of 12 tools": "30 day; 12 tools",
	"up to 128 custom tools":     "128 tools",
	"5-10 days":                  "5 day; 10 day",
	"two or three business days": "2 business day; 3 business day",
	"between $5 and $10 million": "5000000 USD; 10000000 USD",
	"$500 to $2 million":         "500 USD; 2000000 USD",
	"$5–10 a month":              "5 USD; 10 USD",
	"about 10 to 20%":            "~ 10 %; ~ 20 %",
	"9 to 5 pm":                  "time 540; time 1020",
	"1-3 p.m.":                   "time 780; time 900",
	"9am-5pm":                    "time 540; time 1020",
	`{"Monday":"9:0-17:0","stars":4.5,"n":[10,200]}`:   "time 540; time 1020; 4.5; 10; 200",
	`{"a":-3,"b":1e3,"at":"2026-03-03T19:00:00.000Z"}`: "-3; 1000; date 20260303; time 1140",
	"3–5 March 2026":                             "date 20260303; date 20260305",
	"March 3-5, 2026":                            "date 20260303; date 20260305",
	"the 2019–20 season":                         "date 20190000; date 20200000",
	"In 2020, 2000 users paid **$25** each [1].": "date 20200000; 2000 users; 25 USD",
	"1. Pay 5 euros\n2) Wait _ten_\u00a0days":    "5 EUR; 10 day",
	"5 may apply in May":                         "5; date 500",
	"it was -5 °C":                               "-5 °C",
	"only one account, on the third attempt":     "1 account; 3 attempt",
	"Section 9.4 allows 30 days":                 "30 day",
	"five hundred dollars ($500.00 USD)":         "500 USD",
	"1,2,3":                                      "1; 2; 3",
	"ten percent (10%) of it":                    "10 %",
	"fourteen (15) days":                         "14; 15 day",
}

func TestFind(t *testing.T) {
	for text, want := range findings {
		if got := describe(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsNoFigure(t *testing.T) {
	for text := range strings.SplitSeq(`W-2|401(k)|a 401k plan|COVID-19|§9.4|Section 9.4 states|clause 9(b)|Sections 3, 4 and 5|v2.1|`+
		`version 2.1|1.2.3|10.0.0.1|No one knows|one of them|the one thing|One can say|a one-time fee|First, sign in|a third party|`+
		`the third-party app|see [1][2, 3] or [^4]|1. Open it|## 2.1 Fees|(1) pay and (2) wait|5G and MP3|a 10-K|call 555-123-4567|24/7|`+
		`https://example.com/2024/10|runs on Windows 11|item_2|wait a second|order #1234|the first half of it|you may go|the 1990s|`+
		`Sections D.3 through D.6|<span id="1.5">Fees</span>|5.4 (Usage Data)`, "|") {
		if got := describe(text); got != "" {
			t.Errorf("%q: found %q", text, got)
		}
	}
}

// eachPair checks a relation on pairs written "a = b", parted by bars.
func eachPair(t *testing.T, relation func(a, b Figure) bool, want bool, pairs string) {
	t.Helper()
	for pair := range strings.SplitSeq(pairs, "|") {
		left, right, _ := strings.Cut(strings.TrimSpace(pair), " = ")
		a, b := Find(left), Find(right)
		if len(a) != 1 || len(b) != 1 || relation(a[0], b[0]) != want {
			t.Errorf("%q (%s) and %q (%s): want %t", left, describe(left), right, describe(right), want)
		}
	}
}

func TestEqual(t *testing.T) {
	eachPair(t, Figure.Equal, true, `$5,000.00 = 5000 dollars | fourteen (14) days = two weeks | 1.234,50 € = €1,234.50 |
		3 March 2026 = 2026-03-03 | 7 pm = 19:00 | 12 months = 1 year | 48 hours = 2 days | 1 km = 1000 m | 5k = five thousand |
		$2.5bn = USD 2,500 million | 50 cents = $0.50 | 1.234 = 1234 | 1.234 = 1,234 | 1.234 kg = 1234 g | 01/02/2024 = 1 Feb 2024 |
		01/02/2024 = Jan. 2nd, 2024 | March 2026 = 3 March 2026 | 2026 = the third of March, 2026 | noon = 12 pm | midnight = 0:0 |
		30 calendar days = 30 days | 5 working days = five business days | half an hour = 30 min | 1 hour 30 minutes = 1½ hours |
		two and a half years = 30 months | two thirds = 2/3 | half of it = 50 per cent | 21st = twenty-first | US$25 = $25 |
		one hundred and twenty-five = 125 | 1 234,50 € = EUR 1234.5 | ₹1,00,000 = 1 lakh rupees | 5 pounds = 5 lbs | £5m = 5 million pounds |
		"fee": 25 = $25 | within a week = 7 days | five dollars and twenty cents = $5.20 | 5:30 = 5.30 p.m. | $25 = 25 CAD | a dozen = 12`)
	eachPair(t, Figure.Equal, false, `12 months = 12 days | $25 = €25 | 5 business days = 5 days | $5,000 = $5 | 30 days = 1 month |
		7 am = 19:00 | 07:00 = 7 pm | 3 March 2026 = 4 March 2026 | March 2026 = April 2026 | 2026 = 3 March | 14 tools = 14 days |
		5% = 5 percentage points | 5 km = 5 kg | 20 °C = 20 °F | -5 = 5 | US$25 = C$25 | 13/02/2024 = 2 March 2024 | $1,000,000.01 = $1m`)
}

func TestComparable(t *testing.T) {
	eachPair(t, Figure.Comparable, true, `14 days = 1 year | $5 = €6 | 5 km = 3 miles | 1 policy = 3 policies | 2025 = March 2026`)
	eachPair(t, Figure.Comparable, false, `14 days = $14 | 5 km = 5 kg | 5 tools = 3 users | 2026 = 3 March | 3rd = 4`)
}

func TestRounds(t *testing.T) {
	eachPair(t, Figure.Rounds, true, `$5,000 = $4,987 | 2.5 million = 2,468,000 | 25% = 24.6% | 1 month = 30 days | 5 miles = 8 km | a third of = 32%`)
	eachPair(t, Figure.Rounds, false, `$4,987 = $5,000 | 100 = 140 | $20 = $25 | €5,000 = $4,987 | 2020 = 2019 | 14 days = 15 days | 1 year = 7 months`)
}

func FuzzFind(f *testing.F) {
	for text := range findings {
		testenv.Seed(f, text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end, found := 0, Find(text)
		for _, a := range found {
			if a.Start < end || a.End <= a.Start || a.Text != text[a.Start:a.End] || math.IsInf(a.Value, 0) || !a.Equal(a) {
				t.Fatalf("%+v, after %d", a, end)
			}
			if b := found[0]; a.Equal(b) != b.Equal(a) || a.Comparable(b) != b.Comparable(a) || a.Equal(b) && !a.Rounds(b) {
				t.Fatalf("%+v and %+v compare unevenly", a, b)
			}
			end = a.End
		}
	})
}

// BenchmarkFind should show about the same MB/s at both sizes of each text.
func BenchmarkFind(b *testing.B) {
	const prose = "A customer who is not satisfied with a purchase may return it to any of our shops within 30 days, " +
		"provided that the goods are unused and in their original packaging. We refund the price to the card that was used, " +
		"less a handling fee of $4.50, and send a confirmation by email once the warehouse has inspected the parcel. "
	for name, text := range map[string]string{"prose": prose, "digits": "1,", "brackets": "[1 ", "words": "one hundred "} {
		for _, size := range []int{10_000, 1_000_000} {
			text := strings.Repeat(text, size/len(text))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Find(text)
				}
			})
		}
	}
}
