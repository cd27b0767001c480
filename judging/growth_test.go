package judging

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/nn/tokenizer"
	"plumbline/internal/openai"
	"plumbline/internal/testenv"
	"plumbline/judging/claims"
	"plumbline/judging/internal/support"
	"plumbline/retrieval/prompted"
)

// A shape makes a text of about a given size.
type shape struct {
	name, start string
	// piece is repeated, with a count in place of each "#".
	piece, end string
}

func (s shape) of(size int) string {
	var text strings.Builder
	text.WriteString(s.start)
	for i := 1; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(s.piece, "#", fmt.Sprint(i)))
	}
	return text.String() + s.end
}

var answerShapes = []shape{
	{"usual", "", strings.ReplaceAll(usualAnswer, "#", "") + "\n", ""},
	{"one-sentence", "The charge", " is set against the next invoice and", " ends [5]."},
	{"markers", "The charge is capped", " [#]", "."},
	{"same-marker", "The charge is capped", " [2][77]", "."},
	{"prose-markers", "", "according to source 2, passage # says that ", "it ends."},
	{"figures", "The charge is", " $#,", " or less [5]."},
	{"hedged", "The Provider", " waives the charge of # days and", " ends [5]."},
	{"quotations", "The terms say", ` "the charge is not a fine #" and`, " no more [5]."},
	{"one-quotation", `The terms say "`, "the charge is not a fine and ", `ends" [5].`},
	{"sections", "The charge is set by", " Section 7.#, and it is paid; but", " no more [5]."},
	{"section-list", "The charge is set by Sections 7.1", ", 7.#", " [5]."},
	{"clauses", "Under Section 7.2", " it is so; but it is not, and", " it ends [5]."},
	{"tiny-claims", "", "It is $# [1]. ", ""},
	{"list", "These apply [1]:\n", "- item #\n", ""},
	{"table", "| A | B |\n|---|---|\n", "| row # | $# [2] |\n", ""},
	{"headings", "", "**Title**\n\nThese apply:\n\n", "It is so [77]."},
	{"thoughts", "", "It is so [1].</think>", ""},
}

var sourceShapes = []shape{
	{"usual", "", usualSections[4][2] + "\n\n", ""},
	{"one-sentence", "The Customer may owe", " an early termination charge and", " no more."},
	{"figures", "The early termination charge is", " #%,", " or less."},
	{"hedges", "", "Exports larger than 500 GB may require a support request #. ", ""},
	{"bounds", "", "The provider keeps billing records for up to # years. ", ""},
	{"sections", "", "7.# Notice. The Customer can end the agreement early by giving # days' written notice, as in Section 3.#.\n", ""},
	{"repeats", "", "A message in the support chat is not a valid notice. ", ""},
	{"table", "| Plan | Cost |\n|---|---|\n", "| Team # | $# per user each month |\n", ""},
	{"records", "[", `{"plan":"Team #","cost":#},`, "{}]"},
	{"one-word", "", "a", ""},
}

var promptShapes = []shape{
	{"tags", "", `<source id="#">` + usualSections[0][2] + "</source>\n", ""},
	{"numbered", "Context:\n", "[#] It is so.\n", "Question: why?"},
	{"unclosed", "", `<context><source "`, ""},
	{"rules", "", "------\nQuestion: context\n", ""},
}

var tokenShapes = []shape{
	{"usual", "", usualSections[4][2], ""},
	{"one-word", "", "a", ""},
	{"accents", "a", "\u0301\u0316", ""},
	{"flags", "", "🇳", ""},
}

// A load prepares work on a text of the given size.
type load func(b *testing.B, size int) (work func())

// BenchmarkGrowth reports how CPU time and allocated bytes grow from a usual size to ten times that,
// and from there to a hundred times. Linear growth is 10 or less; quadratic is 100.
func BenchmarkGrowth(b *testing.B) {
	const answerBytes, sourceBytes, conversationBytes = 2000, 7000, 8000
	stage := func(name string, usual int, shapes []shape, prepare func(b *testing.B, text string) func()) {
		for _, s := range shapes {
			b.Run(name+"/"+s.name, func(b *testing.B) {
				reportGrowth(b, usual, func(b *testing.B, size int) func() { return prepare(b, s.of(size)) })
			})
		}
	}
	stage("split", answerBytes, answerShapes, func(_ *testing.B, answer string) func() { return func() { claims.Split(answer) } })
	stage("split-bytewise", answerBytes, answerShapes, splitBytewise)
	stage("exact-answer", answerBytes, answerShapes, func(b *testing.B, answer string) func() {
		return func() { review(b.Context(), agreeable, unbounded(usualSources()), answer) }
	})
	stage("edit", answerBytes, answerShapes, edit)
	stage("exact-source", sourceBytes, sourceShapes, func(b *testing.B, text string) func() {
		sources := usualSources()
		for _, i := range []int{4, 6, 7} {
			sources[i].Text = text
		}
		return func() { review(b.Context(), agreeable, unbounded(unseen(sources)), usualAnswer) }
	})
	stage("exact-sources", sourceBytes, []shape{{"many", "", usualSections[4][2] + " #\x00", "."}}, func(b *testing.B, text string) func() {
		sources := usualSources()
		for piece := range strings.SplitSeq(text, "\x00") {
			sources = append(sources, ground.Passage{N: len(sources) + 1, Document: fmt.Sprint(len(sources), ".md"), Text: piece})
		}
		return func() { review(b.Context(), agreeable, unbounded(unseen(sources)), usualAnswer) }
	})
	stage("exact-conversation", conversationBytes, []shape{{"turns", "", "We have # users, and I paid $# for them. What now?\n", ""}}, func(b *testing.B, said string) func() {
		brief := unbounded(usualSources())
		brief.UserWords = said
		return func() { review(b.Context(), agreeable, brief, usualAnswer) }
	})
	stage("evidence", sourceBytes, sourceShapes, selectEvidence)
	stage("prompted", conversationBytes, promptShapes, func(b *testing.B, text string) func() {
		return findSources(b, []prompted.Message{{Role: "system", Text: text}, {Role: "user", Text: text}})
	})
	turns := []shape{{"turns", "", "[#] It is so.\n[1] It is not.\n\nQuestion: why?\x00It is so [1].\x00", "Why?"}}
	stage("prompted", conversationBytes, turns, func(b *testing.B, text string) func() { return findSources(b, conversation(text)) })
	stage("wordpiece", sourceBytes, tokenShapes, tokenize(embedded.Rerank))
	stage("unigram", sourceBytes, tokenShapes, tokenize(embedded.Entail))
	stage("request", conversationBytes, append(turns, shape{"one-turn", "", "\"Why\"\n", ""}), parseRequest)
}

func reportGrowth(b *testing.B, usual int, prepare load) {
	// Collections would depend on what the earlier stages left in the caches.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var cpu, bytes [3]float64
	for b.Loop() {
		for i, times := range []int{1, 10, 100} {
			work := prepare(b, times*usual)
			runtime.GC()
			spent, allocated := measure(work)
			cpu[i], bytes[i] = cpu[i]+spent, bytes[i]+allocated
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu[1]/cpu[0], "cpu-x10/x1")
	b.ReportMetric(cpu[2]/cpu[1], "cpu-x100/x10")
	b.ReportMetric(bytes[1]/bytes[0], "B-x10/x1")
	b.ReportMetric(bytes[2]/bytes[1], "B-x100/x10")
	b.ReportMetric(cpu[2]/float64(b.N)/1e6, "cpu-ms-x100")
}

// measure returns the cost of one run, of as many as fill a span that the clock can tell.
func measure(work func()) (cpu, bytes float64) {
	const span = 30 * time.Millisecond
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start, runs := cpuTime(), 0.0
	for ; cpuTime()-start < span; runs++ {
		work()
	}
	spent := cpuTime() - start
	runtime.ReadMemStats(&after)
	return float64(spent) / runs, float64(after.TotalAlloc-before.TotalAlloc) / runs
}

// unbounded lifts the bound on pairs, which would hide the growth.
func unbounded(sources []ground.Passage) Brief {
	brief := usualBrief(sources)
	brief.MaxPairs = 1 << 30
	return brief
}

func splitBytewise(_ *testing.B, answer string) func() {
	return func() {
		var splitter claims.Splitter
		for i := range len(answer) {
			splitter.Write(answer[i : i+1])
		}
		splitter.Close()
	}
}

func edit(b *testing.B, answer string) func() {
	segments, checked := claims.Split(answer), review(b.Context(), agreeable, unbounded(usualSources()), answer)
	return func() {
		for _, removeSentence := range []bool{false, true} {
			editor, rest := enforce.NewEditor(enforce.Policy{Enforce: true, AutoAccept: 0.8, Repair: true, RemoveSentence: removeSentence}), checked
			for _, segment := range segments {
				var claim ground.Claim
				if segment.Kind == ground.Factual {
					claim, rest = rest[0], rest[1:]
				}
				editor.Add(segment, claim)
			}
			editor.Close()
		}
	}
}

type neutralModel struct{}

func (neutralModel) Entail(context.Context, string, string) (embedded.Entailment, error) {
	return embedded.Entailment{Neutral: 1}, nil
}

func selectEvidence(b *testing.B, text string) func() {
	judge := support.New(neutralModel{})
	return func() {
		query := support.Query{Claim: "The Team plan has an early termination charge of 35% after notice.", Passages: unseen([]ground.Passage{{Text: text}})}
		if _, err := judge.Judge(b.Context(), query); err != nil && ground.FailureOf(err) != ground.UnsupportedLanguage {
			b.Fatal(err)
		}
	}
}

func tokenize(job embedded.Job) func(*testing.B, string) func() {
	var tokens *tokenizer.Tokenizer
	return func(b *testing.B, text string) func() {
		if tokens == nil {
			dir, err := embedded.New(embedded.Options{}).Fetch(b.Context(), job)
			if err != nil {
				testenv.Missing(b, err.Error())
			}
			if tokens, err = tokenizer.Load(filepath.Join(dir, "tokenizer.json")); err != nil {
				b.Fatal(err)
			}
		}
		return func() { tokens.Encode(text) }
	}
}

func conversation(text string) (messages []prompted.Message) {
	for turn := range strings.SplitSeq(text, "\x00") {
		messages = append(messages, prompted.Message{Role: []string{"user", "assistant"}[len(messages)%2], Text: turn})
	}
	return messages
}

func findSources(b *testing.B, messages []prompted.Message) func() {
	return func() {
		prompted.Background(messages)
		if _, err := prompted.Find(messages, ""); err != nil {
			b.Fatal(err)
		}
	}
}

func parseRequest(b *testing.B, text string) func() {
	var messages []map[string]string
	for _, m := range conversation(text) {
		messages = append(messages, map[string]string{"role": m.Role, "content": m.Text, openai.OurKey: "echoed"})
	}
	list, _ := json.Marshal(messages) // Strings always encode.
	chat, responses := slices.Concat([]byte(`{"messages":`), list, []byte("}")), slices.Concat([]byte(`{"input":`), list, []byte("}"))
	read := func(request *openai.Request, err error) {
		if err != nil || request.Checkable() != nil {
			b.Fatal("the request cannot be checked", err)
		}
		request.ToolResults()
		for _, m := range request.Messages {
			m.Text()
		}
		request.Patched(openai.Patch{System: "Cite.", EditAnswer: strings.ToLower})
	}
	return func() {
		read(openai.ParseChat(chat))
		read(openai.ParseResponses(responses))
	}
}
