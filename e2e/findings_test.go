package e2e

import (
	"fmt"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

// outcomeOf sums a claim up as its verdict, then its findings or reason.
func outcomeOf(claim ground.Claim) string {
	outcome := claim.Verdict.String()
	for _, finding := range claim.Findings {
		outcome += " " + string(finding.Kind)
	}
	return strings.TrimSpace(outcome + " " + string(claim.Reason))
}

func checkOne(t *testing.T, server *harness.Server, body object) ground.Claim {
	t.Helper()
	result := harness.ParseResult(t, server.Post(t, "/v1/check", harness.JSON(body)).Body)
	if len(result.Claims) != 1 {
		t.Fatalf("%d claims in %v", len(result.Claims), body["answer"])
	}
	return result.Claims[0]
}

const (
	capSource = "Liability is limited to $5,000 for free products and $500 for previews."
	contract  = "§1 Services\nWe provide the services.\n\n§2 Fees\nFees are due in 30 days.\n\n§3 Liability\nLiability is capped at the fees paid.\n\n§4 Term\nThe term is one year." +
		"\n\n§5 Notices\nNotices are in writing.\n\n§6 Law\nEnglish law applies."
)

var (
	oldTerms = object{"document": "terms.md", "version": "2018", "text": "Developers receive 75% of each sale."}
	newTerms = object{"document": "terms.md", "version": "2026", "text": "Developers receive 95% of each sale."}
	letter   = object{"provenance": "declared", "text": "The parcel arrived damaged."}
)

// The fake judge supports everything, so whatever fails here was found by code.
func TestExactChecksRunWhicheverJudgeIsSet(t *testing.T) {
	for _, c := range []struct {
		answer  string
		sources []any
		want    string
	}{
		{"The late fee is $20 [1].", []any{"A late payment costs $25."}, "not_supported number_mismatch"},
		{"Refunds take two weeks [1].", []any{"Refunds take fourteen (14) days."}, "supported"},
		{"Liability is limited to $500 for free products and $5,000 for previews [1].", []any{capSource}, "not_supported number_mismatch"},
		{`The terms say "liability is restricted to $5,000 for free products" [1].`, []any{capSource}, "not_supported quote_not_found"},
		{"Per §12.3, liability is capped at the fees paid.", []any{contract}, "not_supported unknown_section"},
		{"Per §3, liability is capped at the fees paid.", []any{contract}, "supported"},
		{"There is no §12.3.", []any{contract}, "supported"},
		{"Per §2, fees are due in 30 days [1].", []any{object{"section": "§9.4", "text": "Fees are due in 30 days."}}, "not_supported wrong_section"},
		{"Fees are paid in accordance with Section 7 [1].", []any{"Fees are paid in accordance with Section 4."}, "not_supported wrong_section"},
		{"Students are eligible for a discount [1].", []any{"Students may be eligible for a discount."}, "not_supported hedge_dropped"},
		{"Developers receive 75% of each sale [1].", []any{oldTerms, newTerms}, "not_supported superseded_source"},
		{"Developers receive 75% of each sale [1][2].", []any{oldTerms, newTerms}, "not_supported superseded_source"},
		{"Under the previous terms, developers received 75% of each sale [1].", []any{oldTerms, newTerms}, "supported"},
		{"Developers receive 95% of each sale [2].", []any{oldTerms, newTerms}, "supported"},
		{"Give prior written notice [1].", []any{object{"superseded": true, "text": "Give prior written notice."}}, "not_supported superseded_source"},
		{"The parcel arrived damaged [1].", []any{letter}, "not_supported provenance_upgraded"},
		{"The customer says that the parcel arrived damaged [1].", []any{letter}, "supported"},
		{"The parcel arrived damaged [1][2].", []any{letter, "Our driver found that the parcel arrived damaged."}, "supported"},
	} {
		claim := checkOne(t, judged(t), object{"answer": c.answer, "sources": c.sources})
		if got := outcomeOf(claim); got != c.want && got != c.want+" number_mismatch" {
			t.Errorf("%s: got %q, want %q", c.answer, got, c.want)
		}
		if len(claim.Findings) > 0 && (*claim.Support == 0) != claim.Findings[0].Kind.Decisive() {
			t.Errorf("%s: support %v with %s", c.answer, *claim.Support, claim.Findings[0].Kind)
		}
	}
}

func TestAFindingNamesBothSidesAndNeedsNoJudge(t *testing.T) {
	claim := checkOne(t, judged(t), object{"answer": "The late fee is $20 [1].", "sources": []string{"A late payment costs $25."}})
	equal(t, "the finding", claim.Findings, []ground.Finding{{Kind: ground.NumberMismatch, Claim: "$20", Source: "$25"}})
	equal(t, "the citation", fmt.Sprint(claim.Citations[0].Relation, " ", claim.Citations[0].Evidence), "contradicts A late payment costs $25.")
	wantCalls(t, 0, 0)
}

func TestTheUsersOwnWordsAreDeclared(t *testing.T) {
	for answer, want := range map[string]string{
		"You said that your parcel arrived damaged.": "supported",
		"Your parcel arrived damaged.":               "not_supported provenance_upgraded",
		"A late payment costs $20.":                  "not_supported number_mismatch",
	} {
		claim := checkOne(t, agents(t), object{
			"question": "My parcel arrived damaged. I think a late payment costs $20. What now?",
			"answer":   answer, "sources": []string{feeSource}, "require_citations": false,
		})
		contains(t, answer, outcomeOf(claim), want)
	}
}

func TestTakingASideInSilenceIsAFinding(t *testing.T) {
	for answer, want := range map[string]int{
		"You can return it within 14 days [1].":                                              1,
		"The sources disagree. You can return it within 14 days [1], or within 30 days [2].": 0,
	} {
		reply := judged(t, fake.Answer(answer)).Post(t, chatPath, ask("thorough", says("user", refundQuestion), refundSources))
		equal(t, answer, strings.Count(reply.Get("plumbline.findings").Raw, "conflict_unmentioned"), want)
	}
}

func TestAnAdmissionIsAGroundedAnswer(t *testing.T) {
	const admission = "The sources do not cover this. Please ask our billing team."
	reply := agents(t, fake.Answer(admission)).Post(t, chatPath, ask("strict"))
	result := reply.Result(t)
	equal(t, "the outcome", fmt.Sprint(reply.Text(), " ", result.Action, " ", result.Escalate, result.Claims), admission+" answered true []")
}

func afterTool(result string) object {
	return object{"plumbline": nil, "messages": []object{
		{"role": "user", "content": "Where is order 77?"},
		{"role": "assistant", "content": "Order 77 was delivered by drone.", "tool_calls": []object{
			{"id": "c1", "type": "function", "function": object{"name": "orders", "arguments": "{}"}}}},
		{"role": "tool", "tool_call_id": "c1", "content": result},
	}}
}

func TestToolResultsAreSearchedWholeAndTheAssistantsWordsAreNot(t *testing.T) {
	var records strings.Builder
	for i := 1000; records.Len() < 1<<20; i++ {
		fmt.Fprintf(&records, `{"order": %d, "status": "packed", "city": "Leeds"}`+"\n", i)
	}
	records.WriteString(`{"order": 77, "status": "shipped", "city": "Oslo"}`)
	server := agents(t, fake.Answer("Order 77 has shipped to Oslo. ", "It was delivered by drone."))
	result := server.Post(t, chatPath, ask("tools", afterTool(records.String()))).Result(t)
	wantVerdicts(t, result, "supported not_supported")
	equal(t, "the evidence", *result.Evidence, ground.Considered{Sources: 1, Chars: records.Len()})
	equal(t, "the source", result.Sources[0].Document, "tool:orders")
	equal(t, "messages upstream", sent(t, "messages.#").Int(), 3)
}

func TestAFailureAgainstTruncatedEvidenceIsUnchecked(t *testing.T) {
	for _, ending := range []string{"\n[truncated]", "... (output truncated)", "\n… 120 more rows", "\n<truncated 4096 bytes>"} {
		server := agents(t, fake.Answer("Order 77 has shipped to Oslo. ", "The shipping fee is $9."))
		result := server.Post(t, chatPath, ask("tools", afterTool("Order 77 has shipped to Oslo."+ending))).Result(t)
		wantVerdicts(t, result, "supported unchecked:evidence_truncated")
		equal(t, "truncated", result.Evidence.Truncated, true)
	}
}

func TestDebugKeepsTheRawReplyOfAJudgeThatWasCutOff(t *testing.T) {
	const cutOff = `{"choices":[{"index":0,"finish_reason":"length","message":{"role":"assistant","content":"{\"rel"}}]}`
	judge := fake.NewChatJudge(dictated)
	defer judge.Close()
	judge.Always(fake.Body(cutOff))
	yaml := fmt.Sprintf("judges: {big: {kind: chat, base_url: %q, model: m}}\nchecks: {judge: big}\nagents: {loud: {debug: true}}", judge.URL())
	server, body := harness.Start(t, yaml), harness.JSON(object{"answer": goodClaim, "sources": []string{feeSource}})

	result := harness.ParseResult(t, server.Post(t, "/agents/loud/v1/check", body).Body)
	wantVerdicts(t, result, "unchecked:judge_output_truncated")
	equal(t, "the raw output", []string{result.Claims[0].Citations[0].RawOutput, result.JudgeReplies[0].RawOutput}, []string{cutOff, cutOff})
	lacks(t, "the result without debug", server.Post(t, "/v1/check", body).Body, "raw_output")
}

func TestAnotherPassageIsSuggestedAndRepairWritesItIn(t *testing.T) {
	const answer = "A late payment costs $25 [2]. Parking is free for all members."
	bothWays(t, func(t *testing.T, mode object) {
		reply := agents(t, fake.Answer(answer)).Post(t, chatPath, ask("annotate", mode))
		equal(t, "the text", reply.Text(), answer)
		equal(t, "the suggestions", raws(reply.All("plumbline.claims.#.suggestion.n")), []string{"[1,2]"})

		reply = agents(t, fake.Answer(answer)).Post(t, chatPath, ask("repair", mode))
		equal(t, "the text", reply.Text(), "A late payment costs $25 [1]. Parking is free for all members [2].")
		equal(t, "the repairs", raws(reply.All("plumbline.claims.#.repaired")), []string{"[true,true]"})
	})
}

func TestRetrievalUsesTheCurrentVersion(t *testing.T) {
	const name = "github-marketplace-developer-agreement"
	dir := writeFiles(t, map[string]string{"plumbline.yaml": fmt.Sprintf("agents: {a: {sources: [{path: %q, superseded: true}, {path: %q, version: 2026}]}}",
		testenv.Data(t, "docs/policies-superseded/"+name+".OLD-2020-11-16.md"), testenv.Data(t, "docs/policies/"+name+".md"))})
	found := cli(t, "", "search", "--config", dir+"/plumbline.yaml", "--json", "What percentage of the sale price does the developer get?")
	contains(t, "the sources", found, "95%", `"version":"2026"`)
	lacks(t, "the sources", found, "75%", ".OLD")
}
