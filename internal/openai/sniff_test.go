package openai

import (
	"slices"
	"testing"
)

func TestTheSnifferFindsTheLastUsageHoweverTheReplyIsCut(t *testing.T) {
	const stream = `data: {"model": "m-1","choices":[{"delta":{"content":"\"usage\":{\"prompt_tokens\":9}"}}],"usage":null}` + "\n\n" +
		`data: {"choices":[],"usage": {"prompt_tokens":12,"completion_tokens":34}}` + "\n\n" + `data: {"usage":null}` + "\n\ndata: [DONE]\n\n"
	for size := 1; size <= len(stream); size++ {
		var s Sniffer
		for piece := range slices.Chunk([]byte(stream), size) {
			s.Saw(piece)
		}
		if usage := s.Usage(); usage == nil || *usage != (Usage{12, 34}) || s.Model() != "m-1" {
			t.Fatalf("reads of %d: got %v and %q", size, usage, s.Model())
		}
	}
	var s Sniffer
	if s.Saw([]byte(`{"usage":null}`)); s.Usage() != nil {
		t.Error("usage that was not reported must be unknown")
	}
}
