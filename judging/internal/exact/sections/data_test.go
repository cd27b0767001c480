package sections

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/testenv"
	"plumbline/judging/internal/words"
)

func load(t *testing.T, name string) string {
	data, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSupportedRowsGetNoFinding(t *testing.T) {
	var rows, naming int
	for _, set := range []string{"contractnli", "gensearch", "ragtruth_docs", "ragtruth_qa", "wice"} {
		for line := range strings.Lines(load(t, "claims/"+set+".jsonl")) {
			var row struct {
				Claim, Label string
				Passages     []string
			}
			if err := json.Unmarshal([]byte(line), &row); err != nil {
				t.Fatal(err)
			}
			if row.Label != "supported" {
				continue
			}
			var cited []ground.Passage
			for _, text := range row.Passages {
				cited = append(cited, ground.Passage{Text: text})
			}
			rows++
			naming += min(1, len(Find(row.Claim)))
			if got := Resolve(row.Claim, cited, cited).Findings; got != nil {
				t.Errorf("%s: %+v", row.Claim, got)
			}
		}
	}
	t.Logf("%d supported rows, of which %d name a section", rows, naming)
}

// cutAt makes a passage of each section. The pattern's groups match a top-level number and a lower one.
func cutAt(text, pattern string) []ground.Passage {
	var passages []ground.Passage
	outline, label, top := &ground.Outline{}, regexp.MustCompile(pattern), ""
	for line := range strings.Lines(text) {
		if match := label.FindStringSubmatch(line); match != nil {
			id := match[2]
			if id == "" {
				id, top = match[1], match[1]
			} else if !strings.Contains(id, ".") {
				id = top + "." + id
			}
			outline.Sections = append(outline.Sections, ground.Section{ID: id})
			passages = append(passages, ground.Passage{N: len(passages) + 1, Document: "d", Section: "§" + id, Outline: outline})
		}
		if len(passages) > 0 {
			passages[len(passages)-1].Text += line
		}
	}
	return passages
}

func TestChangedSectionIsCaught(t *testing.T) {
	const lettered, bold = `^## ([A-Z])\. |^### (\d+)\. `, `^(?:## |\*\*)(\d+)\.\s|^\*\*(\d+\.\d+)`
	frames := []string{"Per §%s, %s", "Section %s states that %s", `Section %s says: "%s"`}
	type tally struct{ tried, caught, lost int }
	tallies := map[string]*tally{"passages": {}, "whole": {}}
	for name, pattern := range map[string]string{
		"contracts/bonterms-cloud-terms.md":                  bold,
		"contracts/commonpaper-csa.md":                       `^(\d+)\. |^    (\d+)\. `,
		"policies/github-marketplace-developer-agreement.md": bold,
		"policies/github-terms-of-service.md":                lettered,
		"policies/github-corporate-terms-of-service.md":      lettered,
	} {
		text, random := load(t, "docs/"+name), rand.New(rand.NewPCG(1, 2))
		passages, n := cutAt(text, pattern), 0
		for _, passage := range passages {
			id := idOf(passage.Section)
			for _, sentence := range words.Sentences(passage.Text) {
				other := passages[random.IntN(len(passages))]
				if len(strings.Fields(sentence.Text)) < 10 || parse(id).related(parse(idOf(other.Section))) {
					continue
				}
				n++
				forms := map[string][]ground.Passage{"passages": {passage, other}}
				if n%7 == 0 {
					forms["whole"] = []ground.Passage{{N: 1, Text: text}}
				}
				for form, all := range forms {
					count := tallies[form]
					count.tried++
					if got := Resolve(fmt.Sprintf(frames[n%3], id, sentence.Text), nil, all); got.Findings != nil || got.Cited == nil {
						count.lost++
						t.Logf("lost in %s: §%s %.150s: %s", form, id, sentence.Text, summary(got))
					}
					if claim := fmt.Sprintf(frames[n%3], idOf(other.Section), sentence.Text); Resolve(claim, nil, all).Findings != nil {
						count.caught++
					} else {
						t.Logf("missed in %s (§%s): %.120s", form, id, claim)
					}
				}
			}
		}
	}
	for form, count := range tallies {
		t.Logf("%s: %+v", form, *count)
		if count.tried == 0 || count.caught*100 < count.tried*98 || count.lost > 0 {
			t.Errorf("%s: want 98%% caught and none lost", form)
		}
	}
}
