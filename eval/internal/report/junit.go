package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"plumbline/eval/internal/outcome"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds float64       `xml:"time,attr"`
	Skipped *junitProblem `xml:"skipped"`
	Error   *junitProblem `xml:"error"`
	Failure *junitProblem `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func problem(summary string, lines []string) *junitProblem {
	return &junitProblem{cmp.Or(strings.Join(lines, "; "), summary), strings.Join(lines, "\n")}
}

// JUnit writes a test for each case, and one for the gate, so that an interrupted run cannot look green.
func (r Report) JUnit(w io.Writer) error {
	tests := junitSuite{Name: r.Run.Suite, Tests: len(r.Run.Cases) + 1}
	for _, c := range r.Run.Cases {
		test := junitCase{Name: c.Input.ID, Class: string(c.Input.Kind), Seconds: c.Seconds, Output: c.Answer}
		switch {
		case c.Input.Draft:
			test.Skipped = &junitProblem{"draft: " + string(c.Status), strings.Join(c.Problems, "\n")}
			tests.Skipped++
		case c.Status == outcome.Fail:
			test.Failure = problem(string(c.Status), c.Problems)
			tests.Failures++
		case c.Status != outcome.Pass:
			test.Error = problem(string(c.Status), c.Problems)
			tests.Errors++
		}
		tests.Cases = append(tests.Cases, test)
	}
	gate := junitCase{Name: "gate", Class: "plumbline"}
	if s := Summarise(r.Run); !s.Passed {
		gate.Failure = problem("", s.Reasons)
		tests.Failures++
	}
	tests.Cases = append(tests.Cases, gate)
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: tests}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	return err
}
