package console

import (
	"reflect"
	"testing"
	"time"

	"plumbline/internal/store"
)

func TestChartSumsAgentsAndFillsGaps(t *testing.T) {
	nine := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	bucket := func(agent string, hour time.Duration, n int64) store.Bucket {
		return store.Bucket{Count: store.Count{Agent: agent, Metric: "claims", Label: "supported"}, Start: nine.Add(hour * time.Hour), N: n}
	}
	whole := span{nine.Add(time.Minute), nine.Add(2*time.Hour + time.Second)}.widened(time.Hour)
	got := newChart(whole, time.Hour, []store.Bucket{bucket("a", 0, 1), bucket("b", 0, 2), bucket("a", 2, 4)})
	if want := []*series{{"claims", "supported", 7, []int64{3, 0, 4}}}; !reflect.DeepEqual(got.Series, want) || !got.Times[0].Equal(nine) {
		t.Errorf("got %+v from %v", *got.Series[0], got.Times)
	}
}

func TestUnpricedUseIsNotFree(t *testing.T) {
	entry := func(key, model string, used store.Amount) store.Entry {
		return store.Entry{Use: store.Use{Agent: "desk", Key: key, Check: "chat", Model: model}, Amount: used}
	}
	got := newLedger(span{}, []store.Entry{
		entry("a", "priced", store.Amount{Requests: 1, InputTokens: 10, Cost: 1500}),
		entry("b", "priced", store.Amount{Requests: 2, OutputTokens: 5, Unknown: 1, Unpriced: 1, Cost: 500}),
		entry("a", "=1+1", store.Amount{Requests: 1, Unpriced: 1}),
		entry("a", "free", store.Amount{Requests: 1}),
	}).records()[1:]
	want := [][]string{
		{"desk", "chat", "'=1+1", "1", "0", "0", "0", "1", "unpriced"},
		{"desk", "chat", "free", "1", "0", "0", "0", "0", "0"},
		{"desk", "chat", "priced", "3", "10", "5", "1", "1", "0.000002"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCellsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "gpt-4o": "gpt-4o", "école": "école", "+1": "'+1", "-1": "'-1", "@a": "'@a", " =1": "' =1", "＝1": "'＝1",
		"007": "'007", "\t=1": "'\t'=1", "a;=1": "a;'=1", "a\n=1": "a\n'=1",
	} {
		if got := textCell(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
