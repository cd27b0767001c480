package words

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestATableAgreesWithItsMap(t *testing.T) {
	const list = "no not né a € ab"
	table, set := List(list), Set(list)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"n", "N", "o", "t", "é", "É", "a", "b", "€", " ", "’", "1", "\xff"})).Draw(t, "text"), "")
		runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		if got, want := table.AnyIn(text), slices.ContainsFunc(runs, func(run string) bool { return set[run] }); got != want {
			t.Errorf("AnyIn is %t", got)
		}
		if table.Get(text) != set[text] || Lower(text) != strings.ToLower(text) {
			t.Errorf("Get is %t, and Lower %q", table.Get(text), Lower(text))
		}
	})
}
