package panel

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"plumbline/eval/internal/outcome"
	"plumbline/ground"
)

// lopsided has 90 supported claims, and 10 that are not.
func lopsided() outcome.Run {
	result := &ground.Result{Sources: []ground.Passage{{N: 1, Text: "One, two;\nthree."}}}
	for i := range 100 {
		claim := ground.Claim{Text: fmt.Sprint("=", i), Verdict: ground.Supported, Support: new(0.95), Citations: []ground.Citation{{N: 1}}}
		if i < 10 {
			claim.Verdict, claim.Support = ground.NotSupported, new(0.2)
		}
		result.Claims = append(result.Claims, claim)
	}
	return outcome.Run{AutoAccept: 0.8, Cases: []outcome.Case{{Result: result}}}
}

func TestSampleIsStratifiedAndStaysText(t *testing.T) {
	var sheet bytes.Buffer
	if _, err := Sample(&sheet, lopsided(), 20, 1); err != nil {
		t.Fatal(err)
	}
	for i := range 10 {
		if !strings.Contains(sheet.String(), fmt.Sprintf(",“=%d”,", i)) {
			t.Errorf("rare claim %d is missing, or is not quoted", i)
		}
	}
	if rows, err := csv.NewReader(&sheet).ReadAll(); err != nil || len(rows) != 21 {
		t.Errorf("%d rows, %v", len(rows), err)
	}
}

func TestAgreeWeighsStrataHoweverTheSheetIsSaved(t *testing.T) {
	groups := strata(lopsided())
	bad, good := groups[0], groups[1]
	clean := fmt.Sprintf("supported,id\nno,%s\nTRUE,%s\n1,%s\n,%s\n", bad[0].id, bad[1].id, good[0].id, good[1].id)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for _, sheet := range []string{clean, wide, "sep=;\rR\xe9sum\xe9\r" + strings.NewReplacer(",", ";", "\n", "\r").Replace(clean)} {
		a, err := Agree(lopsided(), []byte(sheet))
		if err != nil {
			t.Fatal(err)
		}
		// Agreement is 0.95, and chance 0.9 × 0.95 + 0.1 × 0.05.
		if a.Blank != 1 || a.Agreement.Value != 0.95 || math.Abs(a.Kappa.Value-0.09/0.14) > 1e-9 {
			t.Errorf("%+v, kappa %v", a, a.Kappa)
		}
		if a.Thresholds[3] != (Removal{0.8, true, 5, 5, 0}) || a.Thresholds[4] != (Removal{0.9, false, 0, 0, 5}) {
			t.Errorf("%+v", a.Thresholds)
		}
	}
}

func TestBadSheetsNameTheCause(t *testing.T) {
	id := strata(lopsided())[0][0].id
	for rows, want := range map[string]string{
		id + ",maybe": "line 2", "claim-0,yes": "not a claim", id + ",": "no row is scored", id + ",y\n" + id + ",n": "lines 2 and 3",
	} {
		if _, err := Agree(lopsided(), []byte("id,supported\n"+rows)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", rows, err, want)
		}
	}
}
