package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"plumbline/judging"
)

// signals are the geometric tools, by the pipeline's name for their method.
var signals = map[string]*sdk.Tool{
	"sgi": tool("grounding_sgi", schema(true, "context"),
		"Shows whether a response engaged its source: angle(response, question) / angle(response, context) on embeddings, "+
			"with both distances. Deterministic. "+judging.GroundingCaveat),
	"dgi": tool("grounding_dgi", schema(false),
		"For when there is no source: the cosine between the question-to-response direction and the mean such direction "+
			"of grounded answers. Deterministic. A coarse signal for ranking, never a verdict: "+
			"on labelled answers it did no better than chance. "+judging.GroundingCaveat),
	"check": tool("grounding_check", schema(true),
		"A quick first stage: SGI if there is a context, else DGI, a coarse signal for ranking and never a verdict. "+
			"Deterministic. `level` is ok, review or risk; `escalate` is true unless it is ok. "+judging.GroundingCaveat),
}

var claimsTool = tool("grounding_claims", schema(true, "context"),
	"The second stage: checks each claim of a response against the context, with exact findings for figures, quotations "+
		"and section numbers. Markers such as [1] are optional, and count the context's passages from 1. "+
		"Supported means that the context says so, not that it is true; an unchecked claim has not passed. "+
		"Never report a pass as verified or accurate. Surface each claim that is not supported, with its findings.")

func tool(name string, input object, description string) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, InputSchema: input, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
}

type object = map[string]any

func schema(takesContext bool, alsoRequired ...string) object {
	properties := object{
		"question": object{"type": "string", "description": "What the user asked."},
		"response": object{"type": "string", "description": "The answer to check."},
	}
	if takesContext {
		text := object{"type": "string"}
		properties["context"] = object{
			"anyOf":       []object{text, {"type": "array", "items": text}},
			"description": "The source text, or a list of passages.",
		}
	}
	return object{"type": "object", "properties": properties, "required": append([]string{"question", "response"}, alsoRequired...)}
}
