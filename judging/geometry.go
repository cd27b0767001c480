package judging

import (
	"context"
	"fmt"

	"plumbline/internal/embedded"
	"plumbline/judging/internal/geometry"
)

// Grounding is a geometric signal of whether a response engaged its source. It is no verdict on truth.
type Grounding struct {
	Check string  `json:"check"`
	Score float64 `json:"score"`
	// Level is "ok", "review" or "risk".
	Level string `json:"level"`
	// Method is "sgi" or "dgi".
	Method   string `json:"method"`
	Message  string `json:"message"`
	Escalate bool   `json:"escalate"`
	// Handoff says what the score cannot show, and which second stage would.
	Handoff string `json:"handoff"`
	// Components holds the distances, in radians, and the cut-offs.
	Components map[string]float64 `json:"components"`
}

// GroundingCaveat goes with every Grounding, and with whatever offers one.
const GroundingCaveat = "A pass means engagement, not truth: a wrong figure in the right frame passes. " +
	"Never report a pass as verified or accurate. Always surface `handoff` and `escalate` to the user."

const secondStage = "grounding_claims (or POST /v1/check), which checks each claim against its source."

var (
	groundingLevels = [3]string{"ok", "review", "risk"}
	sgiChecks       = [3]string{"Supported", "Partly supported", "Not supported by the document"}
	dgiChecks       = [3]string{"Looks grounded", "Partly grounded", "Not grounded"}
	sgiMessages     = [3]string{
		"The response engages the context. ",
		"The response engages the context less than most grounded answers do. ",
		"The response stays near the question and shows little sign of the context. ",
	}
	dgiMessages = [3]string{
		"The response moves from the question as grounded answers tend to. ",
		"The response moves from the question less like grounded answers than most of them do. ",
		"The response does not move from the question as grounded answers tend to. ",
	}
)

// MeasureGrounding scores a response by SGI, or by DGI if source is "". The
// models must have the built-in embedding model, to which the cut-offs belong.
func MeasureGrounding(ctx context.Context, models *embedded.Models, question, response, source string) (Grounding, error) {
	fit, err := geometry.BuiltIn()
	if err != nil {
		return Grounding{}, err
	}
	if revision := models.Revision(embedded.Embed); revision != fit.Model {
		return Grounding{}, fmt.Errorf("SGI and DGI were fitted to %s, not to %s", fit.Model, revision)
	}
	texts := []string{question, response}
	if source != "" {
		texts = append(texts, source)
	}
	v, err := models.Embed(ctx, texts)
	if err != nil {
		return Grounding{}, err
	}
	toQuestion := geometry.Angle(v[1], v[0])
	g := Grounding{Components: map[string]float64{"question_distance": toQuestion}}
	if source == "" {
		g.Method, g.Score = "dgi", geometry.DGI(geometry.Direction(v[0], v[1]), fit.Direction)
		g.Handoff = "With no source, this score cannot show whether any statement is true or supported. Find a source and pass it to " + secondStage
		g.grade(fit.DGI, dgiChecks, dgiMessages)
		g.Message += "DGI is a coarse signal for ranking, never a verdict: on labelled answers it did no better than chance. " + GroundingCaveat
		return g, nil
	}
	toContext := geometry.Angle(v[1], v[2])
	g.Method, g.Score, g.Components["context_distance"] = "sgi", geometry.SGI(toQuestion, toContext), toContext
	g.Handoff = "This score cannot show whether figures, names, quotations or negations match the context. For that, call " + secondStage
	g.grade(fit.SGI, sgiChecks, sgiMessages)
	g.Message += GroundingCaveat
	return g, nil
}

func (g *Grounding) grade(cutoffs geometry.Cutoffs, checks, messages [3]string) {
	rank := 2
	switch {
	case g.Components["question_distance"] == 0: // An echo of the question engages nothing.
	case g.Score >= cutoffs.OK:
		rank = 0
	case g.Score >= cutoffs.Risk:
		rank = 1
	}
	g.Level, g.Check, g.Message, g.Escalate = groundingLevels[rank], checks[rank], messages[rank], rank > 0
	g.Components["ok_from"], g.Components["risk_below"] = cutoffs.OK, cutoffs.Risk
}
