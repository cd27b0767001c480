package openai

import (
	"strings"
	"testing"
)

func TestARefusalThatThePublicGetsIsScreenedInAnyShape(t *testing.T) {
	request, err := Question("Why?")
	if err != nil {
		t.Fatal(err)
	}
	for _, refusal := range []string{`"rude"`, `{"text":"rude"}`, `["rude"]`} {
		reply := `{"choices":[{"message":{"content":"No.","reasoning":"hidden","refusal":` + refusal + `}}]}`
		whole, err := request.ReadWhole([]byte(reply), Treatment{AnswerOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		sent := string(whole.Finish([]Ending{{Text: "No."}}))
		if aside := whole.Pieces()[0].Aside; aside != "rude" || strings.Contains(sent, "hidden") {
			t.Errorf("%q is screened, and %s is sent", aside, sent)
		}
	}
}
