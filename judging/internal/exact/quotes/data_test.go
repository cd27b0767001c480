package quotes

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/testenv"
	"plumbline/judging/internal/words"
)

func TestSupportedRowsSeldomGetAFinding(t *testing.T) {
	var rows, quoting, flagged int
	for _, set := range []string{"contractnli", "gensearch", "ragtruth_docs", "ragtruth_qa", "wice"} {
		data, err := os.ReadFile(testenv.Data(t, "claims/"+set+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var row struct {
				Question, Claim, Label string
				Passages               []string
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
			quoting += min(1, len(Find(row.Claim)))
			if got := Check(row.Question, row.Claim, cited); got != nil {
				flagged++
				t.Logf("%s: %q, source %q", set, got[0].Claim, got[0].Source)
			}
		}
	}
	t.Logf("%d of %d supported rows get a finding; %d have quotation marks", flagged, rows, quoting)
	if rows == 0 || flagged*1000 >= rows*4 {
		t.Error("want under 0.4%")
	}
}

func TestOneChangedWordIsCaught(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Data(t, "docs"), "*", "*.md"))
	random := rand.New(rand.NewPCG(1, 2))
	var tried, lost, caught int
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			cited := []ground.Passage{{Text: line}}
			for _, sentence := range words.Sentences(line) {
				all := strings.Fields(sentence.Text)
				if len(all) < 8 || strings.HasPrefix(line, "|") {
					continue
				}
				n := 4 + random.IntN(len(all)-3)
				quoted := all[random.IntN(len(all)-n+1):][:n]
				frame := []string{`The document says "%s".`, `Under these terms, “%s”.`}[tried%2]
				check := func() []ground.Finding {
					return Check("", strings.Replace(frame, "%s", strings.Join(quoted, " "), 1), cited)
				}
				tried++
				if got := check(); got != nil {
					lost++
					t.Logf("lost: %+v", got)
				}
				quoted[random.IntN(n)] = []string{"seldom", "vendor", "forfeit"}[tried%3]
				if check() != nil {
					caught++
				} else if tried%3 == 0 {
					t.Logf("missed: %s", quoted)
				}
			}
		}
	}
	t.Logf("%d quotations: %d caught with a word changed, %d fail unchanged", tried, caught, lost)
	if tried == 0 || caught*100 < tried*98 || lost > 0 {
		t.Error("want 98% caught and none lost")
	}
}
