package properties

import (
	"slices"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
)

// decisions is a result without what differs from one request to the next.
// Offsets count in the text that the client received, so they are compared only where that is the same.
func decisions(result ground.Result, offsets bool) string {
	result.ID, result.Agent, result.Text, result.Claims = "", "", nil, slices.Clone(result.Claims)
	for i := range result.Claims {
		if !offsets {
			result.Claims[i].Start, result.Claims[i].End = nil, nil
		}
	}
	return harness.JSON(result)
}

func TestAnyChunkingGivesTheSameTextAndVerdicts(t *testing.T) {
	check(t, func(t caseT) {
		answer, policy := drawAnyAnswer(t), pick(t, append(enforcing, "annotate")...)
		deltas := drawDeltas(t, answer)
		plainest := ask(t, policy, everyWay()[0], []string{answer})
		for _, w := range everyWay()[1:] {
			whole := ask(t, policy, w, []string{answer})
			live := w.stream && w.release == "live"
			if whole.edited() != plainest.text || decisions(whole.result, !live) != decisions(plainest.result, !live) || live && whole.text != answer {
				t.Fatalf("%s, %+v: %q\n got %q %s\nwant %q %s", policy, w, answer, whole.text, harness.JSON(whole.result), plainest.text, harness.JSON(plainest.result))
			}
			if !w.stream {
				continue
			}
			if cut := ask(t, policy, w, deltas); cut.text != whole.text || cut.edited() != whole.edited() || decisions(cut.result, true) != decisions(whole.result, true) {
				t.Fatalf("%s, %+v: %q\n got %q %s\nwant %q %s", policy, w, deltas, cut.text, harness.JSON(cut.result), whole.text, harness.JSON(whole.result))
			}
		}
	})
}

func TestAnnotateChangesNoByte(t *testing.T) {
	check(t, func(t caseT) {
		answer := drawAnyAnswer(t)
		deltas := drawDeltas(t, answer)
		for _, w := range everyWay() {
			got := ask(t, "annotate", w, deltas)
			if got.text != answer || got.result.Text != nil || got.result.Action != ground.Answered || listsEdits(got.result) {
				t.Fatalf("%+v: %q became %q %s", w, deltas, got.text, harness.JSON(got.result))
			}
		}
	})
}

func listsEdits(result ground.Result) bool {
	return slices.ContainsFunc(result.Claims, func(claim ground.Claim) bool {
		return claim.Start == nil || claim.Repaired || slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return c.Removed })
	})
}

func TestEnforceChangesOnlyWhatTheResultLists(t *testing.T) {
	actions := map[ground.Action]int{}
	check(t, func(t caseT) {
		answer, policy := drawTidyAnswer(t), pick(t, enforcing...)
		deltas := drawDeltas(t, answer.text)
		for _, w := range everyWay() {
			got := ask(t, policy, w, deltas)
			actions[got.result.Action]++
			if w.stream && w.release == "live" {
				// Its offsets are those of the unedited text; the first property ties its edits to the other ways'.
				if got.text != answer.text {
					t.Fatalf("%s, %+v: %q became %q", policy, w, answer.text, got.text)
				}
			} else if fault := unlistedChange(t, answer, got); fault != "" {
				t.Fatalf("%s, %+v: %s: %q became %q %s", policy, w, fault, answer.text, got.text, harness.JSON(got.result))
			}
		}
	})
	if !t.Failed() && (actions[ground.Edited] == 0 || actions[ground.Answered] == 0 || actions[ground.Refused] == 0) {
		t.Errorf("the answers did not bring every action: %v", actions)
	}
}

// layout is what may change around a removed sentence.
var layout = strings.NewReplacer("- ", "", " ", "", "\n", "")

func unlistedChange(t caseT, answer tidyAnswer, got seen) string {
	switch listed := listsEdits(got.result); {
	case got.result.Action == ground.Refused && got.text == refusal:
		return ""
	case listed != (got.result.Action == ground.Edited), listed != (got.text != answer.text):
		return "the action, the list and the text disagree"
	}
	kept := slices.DeleteFunc(slices.Clone(got.result.Claims), func(claim ground.Claim) bool { return claim.Start == nil })
	nothingCut := len(kept) == len(got.result.Claims)
	parts, rest, inPlace, unread := answer.edited(t, got.result.Claims), got.text, "", answer.text
	for i, p := range parts {
		before, after, found := strings.Cut(rest, p.String())
		if !found || layout.Replace(before) != "" {
			return "expected " + p.String()
		}
		if rest = after; p.claim {
			if string([]rune(got.text)[*kept[0].Start:*kept[0].End]) != p.String() {
				return "wrong offsets for " + p.String()
			}
			kept = kept[1:]
		}
		if nothingCut {
			before, unread, _ = strings.Cut(unread, answer.parts[i].String())
			inPlace += before + p.String()
		}
	}
	if strings.TrimSpace(rest) != "" || nothingCut && inPlace+unread != got.text {
		return "other bytes changed"
	}
	return ""
}
