package e2e

import (
	"net/http"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
)

func postCheck(t *testing.T, body object) *harness.Reply {
	t.Helper()
	if _, given := body["sources"]; !given {
		body["sources"] = []any{feeSource, object{"text": parkingSource, "document": "parking.md", "version": 2026}}
	}
	return agents(t).Post(t, "/v1/check", harness.JSON(body))
}

func TestCheckRoute(t *testing.T) {
	const unmarked = "Parking is free for all members."
	for name, c := range map[string]struct {
		body object
		want string
	}{
		"answer":               {object{"question": question, "answer": "Hello! " + goodClaim + " " + badClaim + " " + unmarked}, "supported not_supported uncited"},
		"claims are unsplit":   {object{"claims": []string{"Parking is free for all members. The car park closes at midnight [2].", badClaim}}, "supported not_supported"},
		"no citations needed":  {object{"answer": unmarked + " " + strippedClaim, "require_citations": false}, "supported not_supported"},
		"claims, none needed":  {object{"claims": []string{unmarked, strippedClaim}, "require_citations": false}, "supported not_supported"},
		"a marker still binds": {object{"claims": []string{"Parking is free for all members [1]."}, "require_citations": false}, "not_supported"},
		"no sources":           {object{"answer": goodClaim, "sources": []string{}}, "not_supported"},
		"empty answer":         {object{"answer": ""}, ""},
		"no claims":            {object{"claims": []string{}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			result := harness.ParseResult(t, postCheck(t, c.body).Body)
			wantVerdicts(t, result, c.want)
			equal(t, "counts", result.Counts.Supported+result.Counts.NotSupported+result.Counts.Uncited, len(strings.Fields(c.want)))
			equal(t, "action and chat calls", []any{result.Action, chat().Count()}, []any{ground.Answered, 0})
		})
	}
}

func TestCheckRouteNamesAnUnknownSource(t *testing.T) {
	reply := postCheck(t, object{"answer": "A late payment costs $25 [7]."})
	equal(t, "claim", reply.Get("claims.0.[verdict,support,findings.0.kind,findings.0.claim]").Raw, `["not_supported",0,"unknown_source","[7]"]`)
}

func TestCheckRouteOnAServerWithNothingOn(t *testing.T) {
	reply := bare(t).Post(t, "/v1/check", "\ufeff"+harness.JSON(object{"answer": goodClaim, "sources": []string{feeSource}}))
	wantVerdicts(t, harness.ParseResult(t, reply.Body), "supported")
}

func TestCheckRouteReadsALongSourceToItsEnd(t *testing.T) {
	const filler = "Our staff are glad to welcome travellers at the desk in the main hall. "
	source := strings.Repeat(filler, 60_000/len(filler)+1) + "\nLimit: 20 kg"
	reply := postCheck(t, object{"claims": []string{"The limit is 32 kg [1].", "The limit is 20 kg [1]."}, "sources": []string{source}})
	wantVerdicts(t, harness.ParseResult(t, reply.Body), "not_supported supported")
	contains(t, "the evidence", reply.Get("claims.1.citations.0.evidence").Str, "Limit: 20 kg")
}

func TestBadCheckRequest(t *testing.T) {
	for name, c := range map[string]struct {
		body        object
		code, words string
	}{
		"neither":      {object{}, "invalid_value", "either answer"},
		"both":         {object{"answer": "a", "claims": []string{"a"}}, "invalid_value", "either answer"},
		"no sources":   {object{"answer": "a", "sources": nil}, "invalid_value", "sources is missing"},
		"null source":  {object{"answer": "a", "sources": []any{nil}}, "invalid_value", "sources[0]"},
		"wrong type":   {object{"answer": 1}, "invalid_value", "answer cannot be a JSON number"},
		"misspelt key": {object{"anwser": "a"}, "invalid_value", `"anwser"`},
		"empty claim":  {object{"claims": []string{"a", " "}}, "invalid_value", "claims[1]"},
		"too long":     {object{"answer": strings.Repeat("a", 1<<20+1)}, "limit_exceeded", "1 MiB"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, postCheck(t, c.body), http.StatusBadRequest, c.code, c.words) })
	}
}
