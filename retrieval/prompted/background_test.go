package prompted

import "testing"

func TestOnlyWholeTasksAreBackground(t *testing.T) {
	webUITask := func(opening, key string) string {
		return "### Task:\n" + opening + "\n\n### Guidelines:\n- Be short.\n### Output:\nJSON: { \"" + key + "\": 0 }\n### Chat History:\n<chat_history>\nUSER: Hi\n</chat_history>\n"
	}
	for _, text := range []string{
		webUITask("Generate a concise, 3-5 word title with an emoji.", "title"),
		webUITask("Generate a concise title summarizing the chat history.", "title"),
		webUITask("Generate 1-3 broad tags categorizing the main themes of this.", "tags"),
		webUITask("Suggest 3-5 relevant follow-up questions or prompts for this.", "follow_ups"),
		webUITask("Analyze the chat history to determine the necessity of generating search queries.", "queries"),
		"### Task:\nYou are an autocompletion system. Go on.\n### **Output Rules**:\n{ \"text\": \"\" }\n<chat_history>\n</chat_history>\n<type>General</type>  \n<text>How</text>  \n#### Output:\n",
		"Provide a concise, 5-word-or-less title for the conversation, using title case conventions. Only return the title itself.\n\nConversation:\nUser: Hi\nAI: Hello",
		"Given the following conversation and a follow up question, rephrase the follow up question to be a standalone question, in its original language.\n\nChat History:\nHi\nFollow Up Input: Why?\nStandalone question:",
		"\n  Given the following conversation between a user and an AI assistant and a follow up question from user,\n  rephrase the follow up question to be a standalone question.\n  Chat History:\n  Hi\n  Follow Up Input: Why?\n  Standalone question:",
		"Given a conversation (between Human and Assistant) and a follow up message from Human, rewrite the message to be a standalone question.\n<Chat History>\nHi\n<Follow Up Message>\nWhy?\n<Standalone question>\n",
	} {
		if !Background(user(text)) || !Background(chat("system", "Be kind.", "user", text)) {
			t.Errorf("not recognised: %q", text)
		}
		for name, messages := range map[string][]Message{
			"in passing":        user(asked + " " + text),
			"its opening alone": user(text[:60] + " " + asked),
			"in a template":     user(inWebUI(`<source id="1">A</source>`) + text),
			"beside sources":    chat("system", "[1] A", "user", text),
			"beside a context":  chat("system", "Use this context: A", "user", text),
			"in a conversation": chat("user", "Hi", "assistant", "Hello", "user", text),
			"from the model":    chat("assistant", text),
		} {
			if Background(messages) {
				t.Errorf("recognised %s: %q", name, text)
			}
		}
	}
}

func TestASystemTaskCountsOnlyFromTheSystem(t *testing.T) {
	const rewrite = "Given a chat history and the latest user question, formulate a standalone question. Do NOT answer the question, but return it as is."
	if !Background(chat("system", rewrite, "user", "Hi", "assistant", "Hello", "user", "Why?")) {
		t.Error("not recognised")
	}
	if Background(user(rewrite)) || Background(chat("system", rewrite+"\nContext: A", "user", asked)) || Background(nil) {
		t.Error("recognised out of place")
	}
}
