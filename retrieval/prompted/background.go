package prompted

import (
	"slices"
	"strings"
	"unicode"
)

// A task is the outline of an app's prompt, in lower case: how it begins, what
// follows in order, and how it ends.
type task struct {
	opening string
	middle  []string
	ending  string
}

func historyTask(opening, key string) task {
	return task{"### task: " + opening, []string{"### guidelines:", "### output:", key, "### chat history: <chat_history>"}, "</chat_history>"}
}

// userTasks are sent as the only user message.
var userTasks = []task{
	// Open WebUI.
	historyTask("generate a concise, 3-5 word title", `"title"`),
	historyTask("generate a concise title summarizing the chat history", `"title"`),
	historyTask("generate 1-3 broad tags categorizing the main themes", `"tags"`),
	historyTask("suggest 3-5 relevant follow-up questions or prompts", `"follow_ups"`),
	historyTask("analyze the chat history to determine the necessity of generating search queries", `"queries"`),
	historyTask("generate a detailed prompt for", `"prompt"`),
	{"### task: you are an autocompletion system.", []string{"output rules", `"text"`, "<chat_history>", "</chat_history> <type>", "<text>"}, "</text> #### output:"},
	{"your task is to reflect the speaker's likely facial expression through a fitting emoji.", []string{"message: ```"}, "```"},
	// LibreChat.
	{"provide a concise, 5-word-or-less title for the conversation, using title case conventions. only return the title itself. conversation: user:", []string{"ai:"}, ""},
	{"analyze this conversation and provide: 1. the detected language of the conversation 2. a concise title in the detected language", []string{"user:", "ai:"}, ""},
	// LangChain.
	{"given the following conversation and a follow up question, rephrase the follow up question to be a standalone question", []string{"chat history:", "follow up input:"}, "standalone question:"},
	// LlamaIndex.
	{"given the following conversation between a user and an ai assistant and a follow up question from user, rephrase the follow up question to be a standalone question.", []string{"chat history:", "follow up input:"}, "standalone question:"},
	{"given a conversation (between human and assistant) and a follow up message from human, rewrite the message to be a standalone question", []string{"<chat history>", "<follow up message>"}, "<standalone question>"},
}

// systemTasks are sent as the only system message, with any conversation.
var systemTasks = []task{
	// LangChain's history-aware retriever.
	{"given a chat history and the latest user question", []string{"formulate a standalone question", "do not answer the question"}, "return it as is."},
	// Open WebUI's choice of tools.
	{"available tools:", []string{"your task is to choose and return the correct tool(s)", "return only the json object", `"tool_calls"`}, "] }"},
}

// Background reports whether messages are one of an app's own tasks, such as a title,
// search queries or a rewritten question, whose reply is not an answer to ground.
// Only a whole stock template counts, and never beside a context to answer from.
func Background(messages []Message) bool {
	var instructions, turns []Message
	for _, message := range messages {
		if message.instructs() {
			instructions = append(instructions, message)
		} else {
			turns = append(turns, message)
		}
	}
	if len(instructions) == 1 && matchesAny(systemTasks, instructions[0].Text) {
		return true
	}
	if len(turns) != 1 || turns[0].Role != "user" || !matchesAny(userTasks, turns[0].Text) {
		return false
	}
	return !slices.ContainsFunc(instructions, func(message Message) bool {
		return mentionsContext(message.Text) || len(read(message).chunks) > 0
	})
}

func matchesAny(tasks []task, text string) bool {
	text = flatten(text)
	return slices.ContainsFunc(tasks, func(t task) bool { return t.matches(text) })
}

func (t task) matches(text string) bool {
	rest, ok := strings.CutPrefix(text, t.opening)
	for i := 0; ok && i < len(t.middle); i++ {
		_, rest, ok = strings.Cut(rest, t.middle[i])
	}
	return ok && strings.HasSuffix(rest, t.ending)
}

// flatten lowers the case, and makes each run of white space one space.
func flatten(text string) string {
	var flat strings.Builder
	flat.Grow(len(text))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }) {
		flat.WriteByte(' ')
		flat.WriteString(word)
	}
	return strings.ToLower(strings.TrimPrefix(flat.String(), " "))
}
