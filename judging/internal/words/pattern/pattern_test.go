package pattern

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"plumbline/internal/testenv"
)

type finder interface {
	MatchString(string) bool
	FindString(string) string
	FindStringSubmatch(string) []string
	FindStringSubmatchIndex(string) []int
	FindAllString(string, int) []string
	FindAllStringIndex(string, int) [][]int
	ReplaceAllString(string, string) string
	ReplaceAllStringFunc(string, func(string) string) string
}

func results(f finder, text string) []any {
	return []any{
		f.MatchString(text), f.FindString(text), f.FindStringSubmatch(text), f.FindStringSubmatchIndex(text), f.FindAllString(text, -1),
		f.FindAllStringIndex(text, -1), f.ReplaceAllString(text, "<$0>"), f.ReplaceAllStringFunc(text, strings.ToUpper),
	}
}

func differs(p *Pattern, text string) error {
	if got, want := results(p, text), results(p.Regexp, text); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%q on %q: got %v, want %v", p, text, got, want)
	}
	return nil
}

func joined(most int, pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(all []string) string { return strings.Join(all, "") })
}

func TestAnyExpressionGivesWhatRegexpGives(t *testing.T) {
	expressions := joined(5, "a", "b+", "a??", "(a|b )", "|", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, ".", "(?s:.)", "(?i:k)", `\pL`, "[^a]{0,2}", "’", "é", `\n`)
	texts := joined(6, "a", "b", " ", "\n", "K", "\u212a", "’", "§", "é", "\xff")
	rapid.Check(t, func(t *rapid.T) {
		p := MustCompile(expressions.Draw(t, "expression"))
		for range 50 {
			if err := differs(p, texts.Draw(t, "text")); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestTooManyStatesAreLeftToRegexp(t *testing.T) {
	p := MustCompile(`1[01]{11}$`)
	var running sync.WaitGroup
	for first := range 2 {
		running.Go(func() {
			for n := first; n < 1<<13; n += 2 {
				if text := fmt.Sprintf("%013b", n); p.MatchString(text) != (text[1] == '1') {
					t.Errorf("wrong on %s", text)
					return
				}
			}
		})
	}
	if running.Wait(); !p.automaton().full.Load() {
		t.Error("the states were enough")
	}
}

func FuzzPattern(f *testing.F) {
	testenv.Seed(f, `(?i)\b(?:not|n['’]t) (\w+)$|^a.{0,3}\B`, "It isn’t so", "ab\nc")
	f.Fuzz(func(t *testing.T, expr, first, second string) {
		if _, err := regexp.Compile(expr); err != nil {
			return
		}
		p := MustCompile(expr)
		for _, text := range []string{first, second} {
			if err := differs(p, text); err != nil {
				t.Fatal(err)
			}
		}
	})
}
