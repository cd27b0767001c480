package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"plumbline/config"
)

const nextSteps = `
Open the console, and watch an answer being checked:

  URL/console

Ask a question:

  curl -s URL/v1/chat/completions \
    -d '{"model": "MODEL", "messages": [{"role": "user", "content": "QUESTION"}]}'

Send a wrong answer, and see it caught:

  curl -s URL/v1/check \
    -d '{"answer": "The late fee is $20 [1].", "sources": ["A late payment costs $25."]}'

In an app, set the base URL to URL/v1. Each reply has its verdicts under "plumbline".
`

const extractiveNote = `
No chat model is set, so answers are quotations from the documents. To use one:

  plumbline serve --docs DIR --upstream http://127.0.0.1:11434/v1 --model NAME
`

func (a app) printNextSteps(ctx context.Context, out io.Writer, url string, example bool) {
	question := "How long can I keep a borrowed tool?"
	if !example {
		question = a.firstQuestion(ctx)
	}
	fmt.Fprint(out, strings.NewReplacer("URL/", url+"/", "MODEL", "agent:docs", "QUESTION", question).Replace(nextSteps))
	if a.config.Upstreams[config.DefaultUpstream].BaseURL == "" {
		fmt.Fprint(out, extractiveNote)
	} else if a.config.Agents["docs"].Model == "" {
		fmt.Fprintln(out, "\nNo --model is set: send the name of the upstream's model in place of agent:docs.")
	}
}

// plainTopic needs no escaping in JSON, nor in a shell's single quotes.
var plainTopic = regexp.MustCompile(`^\pL[\pL\pN ,&-]{2,80}$`)

// firstQuestion asks about a title or heading, since a strict agent refuses a question on no subject.
func (a app) firstQuestion(ctx context.Context) string {
	agent, _ := a.config.Settings("docs")
	topics, _ := a.pipeline.Topics(ctx, agent) // A suggestion is not worth failing for.
	for _, topic := range topics {
		if plainTopic.MatchString(topic) {
			return "Tell me about " + topic + "."
		}
	}
	return "YOUR QUESTION"
}
