package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/judging/claims"
)

func splitterCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "splitter",
		Short: "Report how well the splitter finds the sentences that need a citation",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			answers, err := readLines[labelledAnswer](filepath.Join(opts.data, "answers", "expertqa.jsonl"))
			if err != nil {
				return err
			}
			return reportSplitter(command.OutOrStdout(), answers)
		},
	}
}

type labelledAnswer struct {
	ID        string
	Answer    string
	Sentences []struct{ Text, Label string }
}

// splitCounts counts sentences by whether they need a citation, and whether they are taken as claims.
type splitCounts map[[2]bool]int

func reportSplitter(out io.Writer, answers []labelledAnswer) error {
	asWritten, unmarked, absent := splitCounts{}, splitCounts{}, 0
	for _, answer := range answers {
		absent += asWritten.add(answer, func(text string) string { return text })
		unmarked.add(answer, claims.StripMarkers)
	}
	if len(asWritten) == 0 {
		return fmt.Errorf("none of the %d answers has a labelled sentence", len(answers))
	}
	fmt.Fprintln(out, "| Answers | Needs one, claim | Needs one, missed | Needs none, claim | Needs none, passed over | Precision | Recall |\n|---|---|---|---|---|---|---|")
	fmt.Fprintln(out, asWritten.row("As written"))
	fmt.Fprintln(out, unmarked.row("Markers stripped"))
	fmt.Fprintf(out, "\n%d answers. Labelled sentences not found in their answer, and left out: %d.\n", len(answers), absent)
	return nil
}

// add counts an answer's sentences, and returns how many it could not find in it.
func (c splitCounts) add(answer labelledAnswer, prepare func(string) string) (absent int) {
	text, from := prepare(answer.Answer), 0
	segments := claims.Split(text)
	for _, sentence := range answer.Sentences {
		if sentence.Label == "unlabelled" {
			continue
		}
		words := strings.TrimSpace(prepare(sentence.Text))
		offset := strings.Index(text[from:], words)
		if offset < 0 || words == "" {
			absent++
			continue
		}
		span := ground.Span{Start: from + offset, End: from + offset + len(words)}
		c[[2]bool{sentence.Label != "no_citation_needed", touchesClaim(segments, span)}]++
		from = span.End
	}
	return absent
}

func touchesClaim(segments []ground.Segment, span ground.Span) bool {
	start := 0
	for _, segment := range segments {
		if segment.Kind == ground.Factual && start+segment.Body.Start < span.End && span.Start < start+segment.Body.End {
			return true
		}
		start += len(segment.Raw)
	}
	return false
}

func (c splitCounts) row(name string) string {
	found, missed, extra := c[[2]bool{true, true}], c[[2]bool{true, false}], c[[2]bool{false, true}]
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %.1f%% | %.1f%% |", name, found, missed, extra, c[[2]bool{false, false}],
		100*float64(found)/float64(found+extra), 100*float64(found)/float64(found+missed))
}
