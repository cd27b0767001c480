package eval

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"plumbline/eval/internal/panel"
	"plumbline/eval/internal/report"
)

// Sample writes up to n claims of a JSON report as blind CSV for people to score, and returns how many.
func Sample(w io.Writer, reportFile string, n int, seed uint64) (int, error) {
	run, err := report.Read(reportFile)
	if err != nil {
		return 0, err
	}
	return panel.Sample(w, run, n, seed)
}

// Agree writes how far the scores in a filled-in sample agree with a report's verdicts.
func Agree(w io.Writer, reportFile, scoresFile string, asJSON bool) error {
	run, err := report.Read(reportFile)
	if err != nil {
		return err
	}
	sheet, err := os.ReadFile(scoresFile)
	if err != nil {
		return fmt.Errorf("reading the scores: %w", err)
	}
	agreement, err := panel.Agree(run, sheet)
	if err != nil {
		return fmt.Errorf("%s: %w", scoresFile, err)
	}
	if asJSON {
		return json.NewEncoder(w).Encode(agreement)
	}
	return agreement.Terminal(w)
}
