package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
)

const reportToScore = `{"format":1,"suite":"fees","planned":1,"auto_accept":0.8,"cases":[{"case":{"id":"late","kind":"ordinary","question":"What is the late fee?"},
"status":"fail","result":{"sources":[{"n":1,"text":"Loans last a week. The fee is £2, daily."}],"claims":[
{"text":"The fee is £2 [1].","verdict":"supported","support":0.97,"citations":[{"n":1,"relation":"supports","evidence":"The fee is £2, daily."}]},
{"text":"Loans last a year [1].","verdict":"not_supported","support":0.02,"citations":[{"n":1,"relation":"contradicts"}]}]}}]}`

func TestPeopleScoreASample(t *testing.T) {
	binary, folder := harness.Binary(t), t.TempDir()
	save := func(name, text string) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	report := save("report.json", reportToScore)
	sheet := harness.Succeed(t, "", binary, "eval", "sample", report)
	scores := save("scores.csv", strings.ReplaceAll(sheet, ",\r\n", ",yes\r\n"))
	if out := harness.Run(t, "", binary, "eval", "sample", report, "--out", scores); out.Status != 2 {
		t.Errorf("sampling over scores: %+v", out)
	}
	got := harness.Succeed(t, "", binary, "eval", "agree", report, scores, "--json")
	if gjson.Get(got, "agreement.value").Float() != 0.5 || gjson.Get(got, "thresholds.0.wrongly").Float() != 1 {
		t.Error(got)
	}
}
