package numbers_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/testenv"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

type row struct {
	Question, Claim, Label string
	Passages               []string
}

func rowsOf(t *testing.T, set string) (rows []row) {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "claims/"+set+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var r row
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, r)
	}
	return rows
}

func TestSupportedClaimsSeldomGetAFinding(t *testing.T) {
	flagged, total := 0, 0
	for _, set := range []string{"contractnli", "gensearch", "ragtruth_docs", "ragtruth_qa", "wice", "expertqa"} {
		rows, hit := map[bool]int{}, map[bool]int{}
		for _, r := range rowsOf(t, set) {
			cited, good := passages(r.Passages...), r.Label == "supported"
			found := append(checkNumbers(r.Question, r.Claim, cited), checkHedges(r.Claim, cited)...)
			if rows[good]++; len(found) == 0 {
				continue
			}
			if hit[good]++; good && set != "expertqa" {
				t.Logf("%s\n%v", r.Claim, found[0])
			}
		}
		t.Logf("%s: findings on %d of %d supported rows, %d of %d others", set, hit[true], rows[true], hit[false], rows[false])
		if set != "expertqa" {
			flagged, total = flagged+hit[true], total+rows[true]
		}
	}
	if t.Logf("in all: %d of %d", flagged, total); float64(flagged) > 0.013*float64(total) {
		t.Error("more than 1.3% of supported rows get a finding")
	}
}

func eachSentence(t *testing.T, visit func(claim string, paragraph []ground.Passage)) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Data(t, "docs"), "*", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(string(data), "\n\n") {
			for _, s := range words.Sentences(paragraph) {
				if len(strings.Fields(s.Text)) >= 5 {
					visit(s.String(), passages(paragraph))
				}
			}
		}
	}
}

var (
	numeral    = regexp.MustCompile(`\d+`)
	otherUnits = strings.NewReplacer("business day", "day", "day", "month", "month", "day", "year", "month", "hour", "day", "week", "year", "$", "€")
)

// edits returns, by kind, the ways to change one figure of a paragraph.
func edits(f figures.Figure, paragraph string) map[string][]string {
	all := map[string][]string{"unit": {otherUnits.Replace(f.Text)}}
	if old := numeral.FindString(f.Text); old != "" {
		n, _ := strconv.Atoi(old)
		for _, other := range []int{n + 1, n + 7, n * 2} {
			all["number"] = append(all["number"], strings.Replace(f.Text, old, strconv.Itoa(other), 1))
		}
	}
	for _, other := range figures.Find(words.Plain(paragraph)) {
		if other.Kind == f.Kind && !other.Equal(f) {
			all["neighbour"] = append(all["neighbour"], other.Text)
		}
	}
	return all
}

// readable reports whether an edit left a figure in f's place, and not "May 32" or the pronoun "one".
func readable(edited string, f figures.Figure) bool {
	return slices.ContainsFunc(figures.Find(edited), func(g figures.Figure) bool {
		return g.Start == f.Start && (g.Kind == figures.Date) == (f.Kind == figures.Date)
	})
}

func TestEditedSentencesAreCaught(t *testing.T) {
	tried, caught := map[string]int{}, map[string]int{}
	eachSentence(t, func(claim string, cited []ground.Passage) {
		tried["unchanged"]++
		if found := append(checkNumbers("", claim, cited), checkHedges(claim, cited)...); len(found) > 0 {
			t.Errorf("unchanged %q: %v", claim, found)
		}
		for _, f := range figures.Find(claim) {
			for kind, texts := range edits(f, cited[0].Text) {
				for _, text := range texts {
					edited := claim[:f.Start] + text + claim[f.End:]
					if text == f.Text || !readable(edited, f) {
						continue
					}
					if tried[kind]++; len(checkNumbers("", edited, cited)) > 0 {
						caught[kind]++
					} else {
						t.Logf("missed %q for %q after %q", text, f.Text, claim[max(0, f.Start-40):min(len(claim), f.End+20)])
					}
				}
			}
		}
	})
	t.Logf("caught %v of %v", caught, tried)
	for _, kind := range []string{"number", "unit", "neighbour"} {
		if tried[kind] == 0 || float64(caught[kind]) < 0.98*float64(tried[kind]) {
			t.Errorf("%s: under 98%% caught", kind)
		}
	}
}

var hedged = regexp.MustCompile(`\b(may be|may|might|usually|typically|generally|up to|at least|approximately) (\S+)`)

func TestDroppedHedgesAreCaught(t *testing.T) {
	flat := map[string]string{"may be": "is ", "may": "will ", "might": "will "}
	tried, caught := 0, 0
	eachSentence(t, func(claim string, cited []ground.Passage) {
		for _, at := range hedged.FindAllStringSubmatchIndex(claim, -1) {
			if next := claim[at[4]:at[5]]; strings.HasPrefix(next, "not") || next == "only" || next == "date" {
				continue
			}
			if tried++; len(checkHedges(claim[:at[0]]+flat[claim[at[2]:at[3]]]+claim[at[4]:], cited)) > 0 {
				caught++
			}
		}
	})
	if t.Logf("caught %d of %d", caught, tried); float64(caught) <= 0.7*float64(tried) {
		t.Error("under 70% caught")
	}
}
