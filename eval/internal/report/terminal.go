package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"plumbline/eval/internal/outcome"
)

const red, green = "31", "32"

// Terminal writes the cases that did not pass, the rates and the gate.
func (r Report) Terminal(w io.Writer, colour bool) error {
	var out strings.Builder
	paint := func(code, text string) string {
		if !colour {
			return text
		}
		return "\x1b[1;" + code + "m" + text + "\x1b[0m"
	}
	s := Summarise(r.Run)
	fmt.Fprintf(&out, "%s\n\n", oneLine(r.Run.Suite+" · agent "+r.Run.Agent+" · judge "+r.Run.Judge))
	for _, c := range r.Run.Cases {
		if c.Status != outcome.Pass {
			fmt.Fprintf(&out, "%s %s\n", paint(red, strings.ToUpper(oneLine(string(c.Status)))), oneLine(title(c)))
			list(&out, c.Problems)
			out.WriteString("\n")
		}
	}
	writeRates(&out, s.Rows())
	for _, note := range s.Notes() {
		fmt.Fprintf(&out, "\n%s\n", oneLine(note))
	}
	if r.Baseline != nil {
		changes := r.changes()
		fmt.Fprintf(&out, "\nChanges since the baseline: %d\n", len(changes))
		list(&out, changes)
	}
	gate := paint(red, "Gate failed")
	if s.Passed {
		gate = paint(green, "Gate passed")
	}
	fmt.Fprintf(&out, "\n%s\n", gate)
	list(&out, s.Reasons)
	_, err := io.WriteString(w, out.String())
	return err
}

func title(c outcome.Case) string {
	if c.Input.Draft {
		return fmt.Sprintf("%s (%s, draft)", c.Input.ID, c.Input.Kind)
	}
	return fmt.Sprintf("%s (%s)", c.Input.ID, c.Input.Kind)
}

func list[T any](out *strings.Builder, items []T) {
	for _, item := range items {
		fmt.Fprintf(out, "  %s\n", oneLine(fmt.Sprint(item)))
	}
}

func writeRates(out *strings.Builder, rates []Rate) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tpassed\trate\t95% interval\tfloor")
	for _, r := range rates {
		share, interval, floor := "-", "-", "-"
		if r.Total > 0 {
			share, interval = percent(r.Rate), percent(r.Low)+" to "+percent(r.High)
		}
		if r.Floor != nil {
			floor = percent(*r.Floor)
		}
		fmt.Fprintf(table, "%s\t%d/%d\t%s\t%s\t%s\n", oneLine(r.Name), r.Passed, r.Total, share, interval, floor)
	}
	_ = table.Flush() // A strings.Builder cannot fail.
}

// Notes says in words what the rates do not show.
func (s Summary) Notes() (notes []string) {
	if len(s.GroundedAndWrong) > 0 {
		notes = append(notes, "Grounded and wrong, so check the source: "+strings.Join(s.GroundedAndWrong, ", ")+".")
	}
	var actions []string
	for _, action := range slices.Sorted(maps.Keys(s.Enforce)) {
		actions = append(actions, fmt.Sprintf("%d %s", s.Enforce[action], action))
	}
	if len(actions) > 0 {
		notes = append(notes, "Under enforce: "+strings.Join(actions, ", ")+".")
	}
	if s.Drafts.Total > 0 {
		notes = append(notes, "Drafts are outside the gate until they are reviewed.")
	}
	return notes
}

// oneLine keeps a model's text from moving the cursor or forging a line.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
