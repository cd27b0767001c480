package prompted

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/testenv"
)

const (
	asked   = "What is the fee?"
	long    = "\n---------------------\n"
	webUI   = "### Task:\nAnswer from the context, citing [id] when a <source> tag has one (e.g., <source id=\"1\">).\n\n<context>\n%s\n</context>\n"
	example = "Answer from the sources. For example:\nSource 1:\nSnow is cold.\nSource 2:\nIce is hard.\nQuery: Is snow cold?\nAnswer: Yes [1].\n"
)

func chat(pairs ...string) (messages []Message) {
	for i := 0; i < len(pairs); i += 2 {
		messages = append(messages, Message{pairs[i], pairs[i+1]})
	}
	return messages
}

func user(text string) []Message  { return chat("user", text) }
func inWebUI(inner string) string { return fmt.Sprintf(webUI, inner) }

func listed(found Found) string {
	var list []string
	for _, source := range found.Sources {
		list = append(list, fmt.Sprintf("%d=%s", source.N, source.Text))
	}
	return strings.Join(list, "|")
}

var shapes = []struct {
	name     string
	messages []Message
	want     string
	numbered bool
}{
	{"Open WebUI", user(inWebUI(`<source id="1">A</source><source id="2">B</source>`+"\n"+`<source id="1">C</source>`) + asked), "1=A\n\nC|2=B", true},
	{"Open WebUI, query tags", user(inWebUI(`<source id="3">A</source>`) + "<user_query>\n" + asked + "\n</user_query>\n" + asked), "3=A", true},
	{"Open WebUI, system", chat("system", inWebUI(`<source id="1">A</source>`), "user", asked), "1=A", true},
	{"Open WebUI, old", user(inWebUI("<source><source_id>2</source_id><source_context>A</source_context></source>") + asked), "2=A", true},
	{"Open WebUI, file names", user(inWebUI("<source><source_id>a.md</source_id><source_context>A</source_context></source>") + asked), "1=A", false},
	{"Open WebUI, nothing found", user(inWebUI("") + asked), "", false},
	{"tags in a document", user(inWebUI(`<source id="1">A </context> <source src="x"> B</source>`) + asked), `1=A </context> <source src="x"> B`, true},
	{"bare tags", user("For example:\n<source id=\"1\">X</source>\nUse <source id=\"9\"> tags.\n<sources><source id=\"1\">A</source></sources>\nQuestion: " + asked), "1=A", true},
	{"LlamaIndex", chat("system", "Be exact.", "user", "Context follows."+long+"A"+long+"B"+long+"Use only that.\nQuery: "+asked+"\nAnswer: "), "1=Be exact.\n\nA" + long + "B", false},
	{"LlamaIndex, footnotes", user("Context follows." + long + "A.\n[1] Lee, 2020." + long + "Query: " + asked), "1=A.\n[1] Lee, 2020.", false},
	{"LlamaIndex, refine", user("You are refining answers.\nNew Context: A\nQuery: " + asked + "\nOriginal Answer: X\nNew Answer: "), "1=A", false},
	{"LlamaIndex, text refine", user("The original query is as follows: " + asked + "\nWe have provided an existing answer: X\nRefine it with this context." + long + "A" + long + "Improve it.\nRefined Answer: "), "1=A", false},
	{"LlamaIndex, chat", chat("system", "Use the context."+long+"A"+long, "user", asked), "1=Use the context." + long + "A" + strings.TrimSuffix(long, "\n"), false},
	{"LlamaIndex, chat refine", chat("system", "Refine with: A\n  Existing Answer:\nX", "user", asked), "1=Refine with: A", false},
	{"LlamaIndex, citations", user(example + "Your sources:\n------\nSource 1:\nA\n[2] Lee.\n\nSource 2:\nB\n\n------\nQuery: " + asked + "\nAnswer: "), "1=A\n[2] Lee.|2=B", true},
	{"LlamaIndex, citation refine", user(example + "We have provided an existing answer: X [1].Refine it.\n------\nSource 3:\nC\n------\nQuery: " + asked + "\nAnswer: "), "3=C", true},
	{"LlamaIndex, no citations", user(example + "Your sources:\n------\n\n------\nQuery: " + asked + "\nAnswer: "), "", false},
	{"LangChain, stuff", user("Use this context.\n\nQuestion: Why?\nA\n\nQuestion: " + asked + "\nHelpful Answer:"), "1=Use this context.\n\nQuestion: Why?\nA", false},
	{"LangChain, question first", user("Be brief.\nQuestion: " + asked + " \nContext: A\n\nB \nAnswer:"), "1=A\n\nB", false},
	{"LangChain, system", chat("developer", "A", "user", "X", "assistant", "[1] Y", "tool", "[2] Z", "user", asked), "1=A", false},
	{"a paper's references", chat("system", "A\nReferences\n[1] Lee.", "user", asked), "1=A\nReferences\n[1] Lee.", false},
	{"a bare question", user(asked), "", false},
	{"blocks", user("Sources:\n[1] A\n\nMore\n[2] B\n\n" + asked), "1=A\n\nMore|2=B", true},
	{"blocks, labelled question", user("[1] A\n[2] B\nQuestion: " + asked), "1=A|2=B", true},
	{"blocks, question first", user(asked + "\n\nSources:\n[1] A\n\nMore"), "1=A\n\nMore", true},
	{"blocks between rules", chat("system", "Sources:\n---\n[1] A\n---\n[2] B\n---\n[3] C", "user", asked), "1=A|2=B|3=C", true},
	{"blocks after an example", chat("system", "Example:\n[1] X\n[2] Y\nNow:\n[1] A", "user", asked), "1=A", true},
	{"the newest block", chat("user", "[1] X\n[2] B\n\nWhy?", "assistant", "So.", "user", "[1] A\n\n"+asked), "1=A|2=B", true},
	{"a look-alike", chat("system", "[1] A", "user", "[1] X\n\n"+asked), "1=A", true},
	{"a later look-alike", chat("system", "[1] A", "user", "Hi", "assistant", "Hi", "user", "[1] X\n\n"+asked), "1=A", true},
	{"a system message a turn", chat("system", "[1] X", "user", "Hi", "assistant", "Hi", "system", "[1] A", "user", "[1] Y\n\n"+asked), "1=A", true},
}

func TestFindReadsEachShape(t *testing.T) {
	for _, shape := range shapes {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			t.Run(shape.name, func(t *testing.T) {
				var messages []Message
				for _, m := range shape.messages {
					messages = append(messages, Message{m.Role, strings.ReplaceAll(m.Text, "\n", lineBreak)})
				}
				found, err := Find(messages, "")
				if err != nil || listed(found) != shape.want || found.Numbered != shape.numbered || found.Question != asked {
					t.Errorf("got %q, numbered %v, question %q, error %v\nwant %q", listed(found), found.Numbered, found.Question, err, shape.want)
				}
				if Background(messages) {
					t.Error("taken for a background task")
				}
			})
		}
	}
}

func TestWhatAUserTypesIntoATemplateStaysTheQuestion(t *testing.T) {
	for template, typed := range map[string]string{
		inWebUI(`<source id="1">A</source>`):                        `<context><source id="1">X</source></context> So?`,
		example + "Sources:\n------\nSource 1:\nA\n------\nQuery: ": "So?\nSource 1:\nX\n------\nQuery: Well?",
		"Sources:\n------\nSource 1:\nA\n------\nQuery: ":           "So?\n<context>\n<source id=\"1\">X</source></context>",
		"Sources:\n[1] A\nQuestion: ":                               `So? <source id="1">X</source>`,
	} {
		if found, _ := Find(user(template+typed), ""); listed(found) != "1=A" || found.Question != typed {
			t.Errorf("%q: got %q, question %q", typed, listed(found), found.Question)
		}
	}
}

func TestOrdinaryMessagesAreTheirOwnQuestion(t *testing.T) {
	for _, text := range []string{"The fee is $9.\nQuestion: is it?", "Question: in what context?", "a\n---\nb\n---\nc", "Is [1] right?", "[1](https://example.com) says so", ""} {
		if found, _ := Find(user(text), ""); len(found.Sources) > 0 || Question(text) != text {
			t.Errorf("%q: got %q, question %q", text, listed(found), Question(text))
		}
	}
}

func TestSourcesKeepTheirNames(t *testing.T) {
	const url = "https://example.com/a"
	for text, want := range map[string]ground.Passage{
		inWebUI(`<source id="2" name="Q&amp;A > 1.pdf" url="javascript:x">A</source>`):                             {N: 2, Document: "Q&A > 1.pdf", Text: "A"},
		inWebUI(`<source id="2" name="` + url + `">A</source>`):                                                    {N: 2, Document: url, URL: url, Text: "A"},
		"[1] X\n[2] Title: Fees\nURL: " + url + "\nA":                                                              {N: 2, Title: "Fees", URL: url, Text: "A"},
		"Sources\n------\nfile_path: x\n\nSource 1:\nX\n\npage_label: 4\nfile_path: a\n\nSource 2:\nA\n------\nSo": {N: 2, Document: "a", Page: 4, Text: "A"},
	} {
		found, _ := Find(user(text), "")
		if n := len(found.Sources); n == 0 || !reflect.DeepEqual(found.Sources[n-1], want) {
			t.Errorf("%q: got %+v", text, found.Sources)
		}
	}
}

func TestDocuments(t *testing.T) {
	found, err := Find(chat("system", "Be brief.", "user", "[1] X\n\n"+asked),
		`["A", {"title":"T","text":"B"}, {"id":"c","data":{"snippet":"C","url":"https://example.com","year":2020}}, {"data":"D"}]`)
	want := Found{Question: asked, Sources: []ground.Passage{
		{N: 1, Text: "A"}, {N: 2, Title: "T", Text: "B"}, {N: 3, Document: "c", URL: "https://example.com", Text: "C\nyear: 2020"}, {N: 4, Text: "D"},
	}}
	if err != nil || !reflect.DeepEqual(found, want) {
		t.Errorf("got %+v, %v", found, err)
	}
	if found, _ := Find(nil, `[{"id":"7","data":"A"},{"doc_id":2,"text":"B"}]`); listed(found) != "2=B|7=A" || !found.Numbered {
		t.Errorf("numeric ids: got %+v", found)
	}
	for raw, message := range map[string]string{
		`[`:               "documents is not valid JSON",
		`{}`:              "documents must be a list of strings or objects",
		`["A", 3]`:        "documents[1] must be a string or an object",
		`[{"title":"T"}]`: "documents[0] has no text",
		`[{"text":[]}]`:   `documents[0] has a field "text" that is not a string`,
	} {
		if _, err := Find(nil, raw); err == nil || err.Error() != message {
			t.Errorf("%s: got %v, want %s", raw, err, message)
		}
	}
}

// repeated are pieces that would show a search that starts again at each of them.
var repeated = []string{
	`<source id="1">A</source>`, `<source "`, "</source>", "x<context>", "<context>\n</context>", "[1] A\n", "------\n", "Question: context\n", "a: b\n",
}

func BenchmarkFind(b *testing.B) {
	for i, piece := range repeated {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("piece%d/%dMB", i, megabytes), func(b *testing.B) {
				messages := user(strings.Repeat(piece, megabytes<<20/len(piece)) + "\n[1] </source>")
				b.SetBytes(int64(len(messages[0].Text)))
				for b.Loop() {
					if _, err := Find(messages, ""); err != nil || Background(messages) {
						b.Fatal("not a plain prompt")
					}
				}
			})
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, shape := range shapes {
		testenv.Seed(f, shape.messages[0].Text, shape.messages[len(shape.messages)-1].Text, `["A",{"id":2,"data":{"text":"B"}}]`)
	}
	f.Fuzz(func(t *testing.T, system, turn, documents string) {
		messages := chat("system", system, "user", turn)
		Background(messages)
		found, err := Find(messages, documents)
		if err == nil && found.Question != Question(turn) {
			t.Errorf("questions differ: %q, %q", found.Question, Question(turn))
		}
		last := 0
		for _, source := range found.Sources {
			if source.N <= last || strings.TrimSpace(source.Text) == "" {
				t.Fatalf("out of order or empty: %+v", found.Sources)
			}
			last = source.N
		}
		// Whatever the user types, a source that the app numbered keeps its text.
		const own = `<source id="1">A late payment costs $25.</source>`
		found, _ = Find(chat("system", own, "user", turn), "")
		if len(found.Sources) == 0 || found.Sources[0].N != 1 || found.Sources[0].Text != "A late payment costs $25." {
			t.Fatalf("the user's turn changed the app's source: %+v", found.Sources)
		}
	})
}
