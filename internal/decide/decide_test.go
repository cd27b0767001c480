package decide

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAStateKeepsItsOrderAndCountsItself(t *testing.T) {
	state := State{{"z", "é <b>"}, {"a", "x"}}
	got, err := state.MarshalJSON()
	if want := `{"z":"é <b>","a":"x"}`; err != nil || string(got) != want || state.Size() != utf8.RuneCountInString(want) {
		t.Errorf("got %s of size %d, %v", got, state.Size(), err)
	}
}

func TestWindowsFitOverlapAndStayPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all strings.Builder
		for i, joint := range rapid.SliceOfN(rapid.SampledFrom([]string{" ", "é", "語\n", "-"}), 0, 300).Draw(t, "joints") {
			all.WriteString(strconv.Itoa(i) + joint)
		}
		text, size := all.String(), rapid.IntRange(1, 200).Draw(t, "size")
		windows := Windows(text, size)
		for _, window := range windows {
			if !utf8.ValidString(window) || utf8.RuneCountInString(window) > size {
				t.Fatalf("window %q", window)
			}
		}
		runes, span := []rune(text), max(size/4, 1)
		for i := 0; i+span <= len(runes); i++ {
			phrase := string(runes[i : i+span])
			if !slices.ContainsFunc(windows, func(w string) bool { return strings.Contains(w, phrase) }) {
				t.Fatalf("no window holds %q", phrase)
			}
		}
		if settled := len(windows) - 1; !slices.Equal(Windows(text+" and more", size)[:settled], windows[:settled]) {
			t.Fatal("later text moved an earlier window")
		}
	})
}
