package claims_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"plumbline/ground"
	"plumbline/internal/testenv"
	"plumbline/judging/claims"
)

// TestMain seeds the properties; -rapid.seed and -rapid.checks still override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": cmp.Or(os.Getenv("RAPID_SEED"), "1"), "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var fragments = []string{
	"It is red", "the fee", " ", " ", ". ", ".", "?", "。", "\n", "\n", "\r\n", "\r", "\n\n", "[1]", " [2, 3]", "[", "]", "(", ")", "【2†L4】",
	"Passage 2", " says ", "According to ", "source 1", ", ", ":", "- ", "1. ", "  ", "> ", "# ", "|", "|---|", "---", "`", "```", "**", "\"", "“", "”",
	"Section 9.4 provides:", " (§9.4)", `\[1\]`, "<think>", "</think>", "Dr.", "Sources:", "I don't know", "Köln 🚆", "\u202f", "\xe3\x80", "\\", "http://a", "—", strings.Repeat(" ", 399),
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkStreaming holds that segments tile the answer, and that deltas give the same ones.
func checkStreaming(t failer, answer string, deltas []string) {
	t.Helper()
	whole := claims.Split(answer)
	var joined strings.Builder
	for _, segment := range whole {
		joined.WriteString(segment.Raw)
		from := segment.Body.Start
		for _, marker := range segment.Markers {
			if marker.Start < from || marker.End > segment.Body.End || len(marker.Sources) == 0 {
				t.Fatalf("marker out of place in %+v", segment)
			}
			from = marker.End
		}
	}
	if joined.String() != answer {
		t.Fatalf("segments of %q join to %q", answer, joined.String())
	}
	var splitter claims.Splitter
	var streamed []ground.Segment
	for _, delta := range deltas {
		streamed = append(streamed, splitter.Write(delta)...)
	}
	if streamed = append(streamed, splitter.Close()...); !reflect.DeepEqual(streamed, whole) {
		t.Fatalf("deltas %q:\n got %+v\nwant %+v", deltas, streamed, whole)
	}
}

func chunks(text string, size int) []string {
	var deltas []string
	for ; len(text) > size; text = text[size:] {
		deltas = append(deltas, text[:size])
	}
	return append(deltas, text)
}

func TestAnyChunkingGivesTheSameSegments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 8, 40).Draw(t, "fragments"), "")
		cut := rapid.IntRange(0, len(answer)).Draw(t, "cut")
		checkStreaming(t, answer, append([]string{answer[:cut]}, chunks(answer[cut:], rapid.IntRange(1, 9).Draw(t, "size"))...))
		checkStreaming(t, answer, chunks(answer, 1))
	})
}

func FuzzSplit(f *testing.F) {
	testenv.Seed(f, strings.Join(fragments, ""), uint8(0))
	testenv.Seed(f, sample, uint8(3))
	f.Fuzz(func(t *testing.T, answer string, size uint8) {
		checkStreaming(t, answer, chunks(answer, int(size)+1))
	})
}

func FuzzMarkers(f *testing.F) {
	testenv.Seed(f, strings.Join(fragments, ""), uint8(2))
	testenv.Seed(f, sample, uint8(3))
	testenv.Seed(f, "Passages 1 and 2 say it is **red [1-3]**, per source 2 (Source 4).<sup>[2]</sup> See `a[2]`.", uint8(2))
	f.Fuzz(func(t *testing.T, answer string, dropped uint8) {
		untouched := true
		for _, s := range claims.Split(answer) {
			cites := false
			for _, m := range s.Markers {
				own := m.Start < m.End
				if own && !strings.ContainsFunc(s.Raw[m.Start:m.End], unicode.IsLetter) && !strings.ContainsFunc(s.Raw[m.Start:m.End], unicode.IsNumber) {
					t.Fatalf("%+v in %q names nothing", m, s.Raw)
				}
				if m.Frame != (ground.Span{}) && (m.Frame.Start > m.Start || m.Frame.End < m.End || m.Frame.End > s.Body.End) {
					t.Fatalf("%+v in %q is not within its frame", m, s.Raw)
				}
				cites = cites || own && slices.Contains(m.Sources, int(dropped))
			}
			raw, body := s.Without(func(n int) bool { return n == int(dropped) })
			if raw[:body.Start] != s.Raw[:s.Body.Start] || raw[body.End:] != s.Raw[s.Body.End:] || cites == (raw == s.Raw) ||
				utf8.ValidString(s.Raw) && !utf8.ValidString(raw) {
				t.Fatalf("%q without source %d is %q", s.Raw, dropped, raw)
			}
			untouched = untouched && len(s.Markers) == 0 && s.Block != ground.InSourceList
		}
		if stripped := claims.StripMarkers(answer); untouched && stripped != answer {
			t.Fatalf("%q has no marker, but became %q", answer, stripped)
		}
	})
}

const sample = "Sure! Here is what I found:\n\n## Fees\n\nA late payment costs $25, and is charged on the first business day after the due date [1]. " +
	"The fee is not refundable unless the delay was caused by the bank [2][3].\n\n- **Basic** plans renew every 12 months [2].\n" +
	"- According to source 3, customers in the U.S. may cancel within fourteen (14) days of the order.\n\n" +
	"Notice must be given in writing, to the address that the order form names, at least 30 days before the term ends [4].\n\n"

func BenchmarkSplit2KB(b *testing.B) {
	answer := strings.Repeat(sample, 5)[:2048]
	for b.Loop() {
		claims.Split(answer)
	}
}

// BenchmarkByteDeltas shows linear time: a shape's MB/s is the same at both sizes.
func BenchmarkByteDeltas(b *testing.B) {
	for name, shape := range map[string][2]string{
		"line": {"", "word "}, "fence": {"```\n", "x = [1]"}, "marks": {"It is", " [1]"}, "brackets": {"", "[("}, "dots": {"\"", "a. "},
		"spaces": {"It is.", " "}, "breaks": {"It is.", "\n"}, "prose": {"", "per [1] passage 2 "}, "quote": {"", "> a\n"}, "ticks": {"", "` `` "},
		"clauses": {"", "not sure, "},
	} {
		for _, size := range []int{100_000, 1_000_000} {
			answer := shape[0] + strings.Repeat(shape[1], size/len(shape[1]))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(answer)))
				for b.Loop() {
					var splitter claims.Splitter
					for i := range len(answer) {
						splitter.Write(answer[i : i+1])
					}
					splitter.Close()
				}
			})
		}
	}
}
