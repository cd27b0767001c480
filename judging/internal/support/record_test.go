package support

import (
	"strings"
	"testing"
)

func read(t *testing.T, claim, passage string) *reading {
	t.Helper()
	r, err := New(neutralModel{}).read(t.Context(), ask(claim, passage))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const gym = `{"name": "Atlas", "WiFi": false, "sauna": true, "towels": null, "gymDayPass": false, "gymLockers": true,
	"parking": {"lot": false, "garage": true}, "pool": false, "note": "The pool next door is free for members.",
	"hours": {"Monday": "06:00-22:00", "Tuesday": "06:00-22:00", "Wednesday": "06:00-22:00", "Sunday": "09:00-14:00"}}`

func TestRecordsAreComparedByRule(t *testing.T) {
	for want, claims := range map[standing][]string{
		contrary: {
			"Atlas has free Wi-Fi.", "It has no sauna.", "The sauna is not available.", "You can buy a day pass.",
			"There is no pool, but there is a parking lot.", "It does not have lockers.",
			"It is open at weekends from 6 am to 10 pm.", "It is open daily from 6 am to 10 pm.", "It is open Sunday to Tuesday from 6 am to 10 pm.",
		},
		presumed: {"It does not provide towels."},
		blank:    {"Atlas provides towels."},
		unrecorded: {
			"Atlas has a sauna but no WiFi.", "WiFi is not available.", "It lacks WiFi.", "No towels are listed.",
			"It has a lot of lockers.", "Members can use a pool.", "It not only has a sauna.", "Ask whether it has WiFi.",
			"It has no WiFi and has a sauna.", "It has no WiFi, only a sauna.", "There is no charge for the sauna.",
			"It is open Monday to Wednesday from 6 am to 10 pm, and Sunday from 9 am to 2 pm.",
			"It is open 6 am to 10 pm daily except Sunday.",
		},
	} {
		for _, claim := range claims {
			if got := read(t, claim, gym).standing(); got != want {
				t.Errorf("%q: got %d, want %d", claim, got, want)
			}
		}
	}
	for claim, passage := range map[string]string{
		"Order 8 has shipped.":                         `[{"id": 7, "shipped": false}, {"id": 8, "shipped": true}]`,
		"The refund was declined.":                     `{"refund": false, "status": "declined"}`,
		"The upload failed to succeed.":                `{"succeeded": false}`,
		"The bar is open on Monday from 5 pm to 7 pm.": "Monday: 09:00-22:00\n\nThe bar serves from 5 pm to 7 pm.",
		"Autopay is turned off.":                       `{"autopay": false}`,
	} {
		if got := read(t, claim, passage).standing(); got != unrecorded {
			t.Errorf("%q: got %d", claim, got)
		}
	}
}

func TestCompoundsAreSpelledAsInThePassages(t *testing.T) {
	sources := []*source{parse("We have WiFi, take out and a well-lit lot. We are not able to deliver.")}
	const claim, want = "Notable: Wi-Fi, takeout, well-lit.", "Notable: WiFi, take out, well-lit."
	if got := respell(claim, sources); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTextsAreParsedOnceAndNotKeptForEver(t *testing.T) {
	shelf, text := newShelf(), records(200)
	first := shelf.parsed(text)
	if shelf.parsed(strings.Clone(text)) != first {
		t.Error("it was parsed again")
	}
	shelf.parsed(strings.Repeat(" ", shelfBytes))
	if shelf.parsed(text) == first || shelf.bytes != len(text)+entryBytes {
		t.Errorf("the shelf holds %d bytes", shelf.bytes)
	}
}
