package config

import (
	"reflect"

	"plumbline/ground"
)

// Mode is what the citation check does with its verdicts.
type Mode string

// The modes.
const (
	Off      Mode = "off"
	Annotate Mode = "annotate"
	Enforce  Mode = "enforce"
)

// Audience is who talks to an agent.
type Audience string

// The audiences.
const (
	Internal Audience = "internal"
	Public   Audience = "public"
)

// Release is when a streamed answer reaches the client.
type Release string

// The release modes.
const (
	Live     Release = "live"
	Sentence Release = "sentence"
	Whole    Release = "whole"
)

// Removal is what enforce takes out of a failed claim.
type Removal string

// The removals.
const (
	removeCitation Removal = "citation"
	RemoveSentence Removal = "sentence"
)

// OnUnchecked is what enforce does with an answer that has an unchecked claim.
type OnUnchecked string

// The choices for unchecked claims.
const (
	releaseUnchecked OnUnchecked = "release"
	RefuseUnchecked  OnUnchecked = "refuse"
)

// Precision is that of the embedded models' dense layers.
type Precision string

// Detail is how much of the result a client gets.
type Detail string

// The levels of detail.
const (
	FullResult   Detail = "full"
	ReaderResult Detail = "reader"
	NoResult     Detail = "none"
)

// Evidence is where an agent's sources may come from.
type Evidence string

// The kinds of evidence. Folders and the request's own sources always count.
const (
	fromSources Evidence = "sources"
	FromPrompt  Evidence = "prompt"
	FromTools   Evidence = "tools"
)

// choices lists the values that each enumerated type takes.
var choices = map[reflect.Type][]string{}

func init() {
	allow(Off, Annotate, Enforce)
	allow(Internal, Public)
	allow(levels...)
	allow(fromSources, FromPrompt, FromTools)
	allow(EmbeddedKind, SystemOneKind, ChatKind, ModerationsKind)
	allow[Precision]("int8", "fp32")
	allow(failOpen, FailClosed)
	allow(ground.Categories...)
	allow(ground.Ignore, ground.Flag, ground.Withhold, ground.Support)
	allow(Live, Sentence, Whole)
	allow(removeCitation, RemoveSentence)
	allow(releaseUnchecked, RefuseUnchecked)
	allow(FullResult, ReaderResult, NoResult)
	allow(ground.Sealed, ground.Signed, ground.Declared, ground.External)
}

func allow[T ~string](values ...T) {
	kind := reflect.TypeFor[T]()
	for _, value := range values {
		choices[kind] = append(choices[kind], string(value))
	}
}
