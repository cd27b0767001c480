package prompted

import (
	"cmp"
	"strings"
)

// parts are what one message holds: chunks or else a context, and a user's question.
type parts struct {
	chunks            []chunk
	context, question string
}

func read(message Message) parts {
	text := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(message.Text, "\uFEFF"), "\r\n", "\n"))
	if !message.instructs() {
		if found, ok := readUntilTags(text); ok {
			return found
		}
	}
	if chunks, before, after := readTags(text); len(chunks) > 0 {
		return parts{chunks: chunks, question: questionAround(before, after)}
	}
	if message.instructs() {
		return readInstructions(withoutDraft(text))
	}
	return readTurn(text)
}

// readUntilTags reads a turn whose context and "Question:" both come before its
// first tag. The tags are then part of what the user typed.
func readUntilTags(text string) (parts, bool) {
	end := strings.Index(text, "<source")
	if i := strings.Index(text, "<context>"); i >= 0 && (end < 0 || i < end) {
		end = i
	}
	head := text[:max(end, 0)]
	_, question := findLabel(head, questionLabels)
	if _, answer := findLabel(head, answerLabels); !question.found() || answer.start > question.start {
		return parts{}, false
	}
	found := readTurn(head)
	_, _, _, fenced := cutFenced(head)
	if len(found.chunks) == 0 && (found.context == "" || !fenced) {
		return parts{}, false
	}
	found.question = withoutCue(found.question + text[len(strings.TrimRight(head, " \n")):])
	return found, true
}

// withoutDraft drops the model's own earlier answer from a refine prompt: it is no evidence.
func withoutDraft(text string) string {
	if draft, _ := findLabel(text, draftLabels); draft.found() && mentions(text, "refine", "refining") {
		return strings.TrimSpace(text[:draft.start])
	}
	return text
}

func readInstructions(text string) parts {
	var chunks []chunk
	if context, _, ok := cutDelimited(text); ok && len(findHeaders(context)) > 0 {
		chunks = leadingBlocks(context)
	} else {
		chunks, _ = readBlocks(text)
	}
	if len(chunks) > 0 {
		return parts{chunks: chunks}
	}
	return parts{context: text}
}

func readTurn(text string) parts {
	if context, question, ok := cutDelimited(text); ok {
		return filled(leadingBlocks(context), context, question)
	}
	if context, question, ok := cutLabelled(withoutDraft(text)); ok {
		if chunks, _ := readBlocks(context); len(chunks) > 0 || mentionsContext(text) {
			return filled(chunks, context, question)
		}
	}
	if chunks, before := readBlocks(withoutCue(text)); len(chunks) > 0 {
		return parts{chunks: chunks, question: takeQuestion(before, &chunks[len(chunks)-1])}
	}
	return parts{question: text}
}

func filled(chunks []chunk, context, question string) parts {
	if len(chunks) > 0 {
		context = ""
	}
	return parts{chunks, strings.TrimSpace(context), question}
}

// leadingBlocks returns a context's blocks only if they are all of it, but for a caption.
func leadingBlocks(context string) []chunk {
	chunks, before := readBlocks(context)
	if rest, caption := cutLast(before, "\n"); rest != "" || caption != "" && !strings.HasSuffix(caption, ":") {
		return nil
	}
	return chunks
}

// takeQuestion finds an unlabelled question above the blocks, or cuts it from the last one.
func takeQuestion(before string, last *chunk) string {
	text := strings.TrimSpace(last.text)
	rest, question := cutLast(text, "\n\n")
	asks := strings.HasSuffix(text, "?")
	if rest == "" && asks {
		rest, question = cutLast(text, "\n")
	}
	if rest == "" || !asks && strings.Contains(before, "?") {
		return questionAround(before, "")
	}
	last.text = rest
	return question
}

// cutDelimited finds a context inside <context> tags or between lines of hyphens.
func cutDelimited(text string) (context, question string, ok bool) {
	if start, found := contextStart(text); found {
		if context, after, closed := cutContexts(text[start:]); closed {
			return context, questionAround(text[:start-len("<context>")], after), true
		}
	}
	before, context, after, ok := cutFenced(text)
	if !ok || !mentionsContext(before) || len(skipExample(before, findHeaders(before))) > 0 {
		return "", "", false
	}
	return context, questionAround(before, after), true
}

// cutContexts reads to the end of a run of <context> elements, from inside the first.
func cutContexts(text string) (context, after string, closed bool) {
	var all []string
	for more := true; more; {
		inner, rest, ok := strings.Cut(text, "</context>")
		if !ok {
			break
		}
		all, after = append(all, inner), rest
		text, more = strings.CutPrefix(strings.TrimLeft(rest, " \n"), "<context>")
	}
	return strings.Join(all, "\n\n"), after, len(all) > 0
}

// cutFenced closes the first fence at the first like it that the query follows, so
// that neither a document's rules nor a user's move the boundary; or else at the last.
func cutFenced(text string) (before, context, after string, ok bool) {
	const linesToQuery = 3
	var fence string
	var opening, closing label
	since := 0
	for offset, line := range lines(text) {
		since++
		switch span := (label{offset, offset + len(line)}); {
		case fence == "" && isFence(line):
			fence, opening = strings.TrimSpace(line), span
		case fence != "" && strings.TrimSpace(line) == fence:
			closing, since = span, 0
		case closing.found() && since <= linesToQuery && labelEnd(line, questionLabels) > 0:
			return text[:opening.start], text[opening.end:closing.start], text[closing.end:], true
		}
	}
	// With blocks or a question further on, the fences only separate documents.
	after = text[closing.end:]
	if question, _ := findLabel(after, questionLabels); !closing.found() || question.found() || len(findHeaders(after)) > 0 {
		return "", "", "", false
	}
	return text[:opening.start], text[opening.end:closing.start], after, true
}

// cutLabelled splits a template such as LangChain's at its "Question:" and "Context:".
func cutLabelled(text string) (context, question string, ok bool) {
	text = withoutCue(text)
	first, last := findLabel(text, questionLabels)
	start, _ := findLabel(text, contextLabels)
	switch {
	case !first.found():
		return "", "", false
	case start.start > first.start:
		return text[start.end:], strings.TrimSpace(text[first.end:start.start]), true
	case last.start == 0:
		return "", "", false
	}
	context, question = text[start.end:last.start], strings.TrimSpace(text[last.end:])
	// Without a label for the context, the template must announce it.
	announced := start.found() || mentionsContext(context) || len(findHeaders(context)) > 0
	return context, question, announced
}

// questionAround finds the question in the text on either side of a context.
func questionAround(before, after string) string {
	if lead, query, rest, ok := between(after, "<user_query>", "</user_query>"); ok {
		query, rest = strings.TrimSpace(query), strings.TrimSpace(rest)
		if rest == query { // Open WebUI follows its template with the user's message.
			rest = ""
		}
		return strings.TrimSpace(lead + query + "\n" + rest)
	}
	if first, _ := findLabel(after, questionLabels); first.found() {
		return withoutCue(after[first.end:])
	}
	if _, last := findLabel(before, questionLabels); last.found() {
		question, _, _ := strings.Cut(strings.TrimSpace(before[last.end:]), "\n")
		return question
	}
	if rest, caption := cutLast(before, "\n"); strings.HasSuffix(caption, ":") {
		before = rest
	}
	return cmp.Or(withoutCue(after), strings.TrimSpace(before))
}
