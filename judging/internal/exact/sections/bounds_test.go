package sections

import (
	"fmt"
	"testing"

	"plumbline/ground"
)

// Enforce reads the sentence again for each faulty reference, so their number must not grow with it.
func TestALongListOfSectionsIsResolvedInPart(t *testing.T) {
	claim := "The fee is set by Sections 2.1"
	for n := range 500 {
		claim += fmt.Sprintf(", 3.%d", n+1)
	}
	sources := []ground.Passage{{N: 1, Section: "§1", Text: "A fee is due.", Outline: &ground.Outline{Sections: []ground.Section{{ID: "1"}}}}}
	if found := Resolve(claim+".", sources, sources).Findings; len(found) != maxReferences || found[0].Claim != "§2.1" {
		t.Errorf("got %d findings, want the first %d", len(found), maxReferences)
	}
}
