package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"plumbline/ground"
)

// ANSI styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

// display lays results out for a person. Colour only ever repeats a word.
type display struct {
	out    io.Writer
	colour bool
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newDisplay(out io.Writer) display {
	return display{out, isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (d display) styled(style, text string) string {
	if !d.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// printable keeps a document or answer from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func (d display) answer(text string, result ground.Result) {
	fmt.Fprintf(d.out, "%s\n\n", printable(strings.TrimSpace(text)))
	d.result(result)
}

var verdictStyles = map[ground.Verdict]struct{ sign, style string }{
	ground.Supported:    {"✓", green},
	ground.NotSupported: {"✗", red},
	ground.Uncited:      {"○", yellow},
	ground.Unchecked:    {"?", yellow},
}

func (d display) result(result ground.Result) {
	for _, claim := range result.Claims {
		d.claim(claim, result.Sources)
	}
	d.findings(result.Findings)
	summary := []string{string(result.Action)}
	if result.Reason != "" {
		summary[0] += " (" + string(result.Reason) + ")"
	}
	if result.Skipped != "" {
		summary = append(summary, "not checked ("+string(result.Skipped)+")")
	}
	if counts := result.Counts; len(result.Claims) > 0 {
		summary = append(summary, fmt.Sprintf("%d supported, %d not supported, %d uncited, %d unchecked",
			counts.Supported, counts.NotSupported, counts.Uncited, counts.Unchecked))
	}
	fmt.Fprintln(d.out, d.styled(faint, strings.Join(summary, ": ")))
}

func (d display) claim(claim ground.Claim, sources []ground.Passage) {
	look := verdictStyles[claim.Verdict]
	verdict := look.sign + " " + strings.ReplaceAll(claim.Verdict.String(), "_", " ")
	if claim.Support != nil {
		verdict += fmt.Sprintf(" (%.2f)", *claim.Support)
	} else if claim.Reason != "" {
		verdict += " (" + string(claim.Reason) + ")"
	}
	fmt.Fprintf(d.out, "%s  %s\n", d.styled(bold+";"+look.style, verdict), oneLine(claim.Text))
	d.findings(claim.Findings)
	for _, citation := range claim.Citations {
		source := ground.Passage{N: citation.N}
		if i := slices.IndexFunc(sources, func(p ground.Passage) bool { return p.N == citation.N }); i >= 0 {
			source = sources[i]
		}
		relation := strings.ReplaceAll(citation.Relation.String(), "_", " ")
		if citation.Removed {
			relation += ", removed"
		}
		fmt.Fprintf(d.out, "    %s: %s\n", sourceLabel(source), relation)
		if citation.Evidence != "" {
			fmt.Fprintf(d.out, "    %s\n", d.styled(faint, "“"+oneLine(citation.Evidence)+"”"))
		}
	}
	if s := claim.Suggestion; s != nil && !claim.Repaired {
		fmt.Fprintf(d.out, "    [%d] would support it: %s\n", s.N, d.styled(faint, "“"+oneLine(s.Evidence)+"”"))
	}
	fmt.Fprintln(d.out)
}

func (d display) findings(findings []ground.Finding) {
	for _, finding := range findings {
		fmt.Fprintf(d.out, "    %s  answer: %s; source: %s\n", d.styled(red, string(finding.Kind)), oneLine(finding.Claim), oneLine(finding.Source))
	}
}

func sourceLabel(source ground.Passage) string {
	place := slices.DeleteFunc([]string{source.Document, source.Version, source.Section}, func(part string) bool { return part == "" })
	if source.Page > 0 {
		place = append(place, fmt.Sprintf("p. %d", source.Page))
	}
	return oneLine(fmt.Sprintf("[%d] %s", source.N, strings.Join(place, ", ")))
}

func (d display) sources(query string, sources []ground.Passage) {
	if len(sources) == 0 {
		fmt.Fprintf(d.out, "Nothing found for %q.\n\n", query)
	}
	for _, source := range sources {
		fmt.Fprintf(d.out, "%s\n    %s\n\n", d.styled(bold, sourceLabel(source)), oneLine(source.Text))
	}
}

func writeJSONLine(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
