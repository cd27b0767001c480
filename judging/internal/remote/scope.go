package remote

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/judging/internal/scope"
)

var scopeQuestions = []decide.Question{{
	ID: "small_talk", Instructions: "Is `message` only small talk?",
	Yes: "It is only a greeting, thanks, a farewell or a pleasantry.",
	No:  "It asks for information or help, even after a greeting, or it follows up on `previous_message`.",
}, {
	ID: "in_scope",
	Instructions: "Is `message` about something that this assistant covers? The assistant is described by " +
		"`name`, `description`, `instructions` and `topics`, where present.",
	Yes: "It is on the assistant's subject or close to it, or it continues a `previous_message` that is.",
	No:  "It is about an unrelated subject.",
}}

// leastExcerpt is the smallest room in which a long field still says something.
const leastExcerpt = 24

// Scope asks both questions in one request. The message goes whole; a field
// that is too long for its share of the rest is searched for what bears on the
// message. It wraps ground.ClaimTooLong if the message leaves too little room.
func (j *Judge) Scope(ctx context.Context, query scope.Query) (scope.Scores, error) {
	background := slices.DeleteFunc(decide.State{
		{Name: "name", Text: query.Name},
		{Name: "description", Text: query.Description},
		{Name: "instructions", Text: query.Instructions},
		{Name: "topics", Text: strings.Join(query.Topics, "\n\n")},
		{Name: "previous_message", Text: query.Previous},
		{Name: "previous_reply", Text: query.Reply},
	}, func(field decide.Field) bool { return field.Text == "" })
	if room := j.room(background, "message") - length(query.Message); room < 0 {
		if !j.shorten(background, -room, query.Message+" "+query.Previous) {
			return scope.Scores{}, j.tooLong("message")
		}
	}
	answers, err := j.decider.Decide(ctx, background.With("message", query.Message), scopeQuestions)
	if err != nil {
		return scope.Scores{}, err
	}
	return scope.Scores{SmallTalk: answers[0].Yes(), InScope: answers[1].Yes()}, nil
}

// shorten takes excess characters out of the longest fields, in place, and reports whether it could.
func (j *Judge) shorten(fields decide.State, excess int, sought string) bool {
	room := -excess
	var byLength []*decide.Field
	for i := range fields {
		room += length(fields[i].Text)
		byLength = append(byLength, &fields[i])
	}
	if j.cramped(room) {
		return false
	}
	slices.SortStableFunc(byLength, func(a, b *decide.Field) int { return cmp.Compare(length(a.Text), length(b.Text)) })
	for i, field := range byLength {
		if share := room / (len(byLength) - i); length(field.Text) > share {
			if share < leastExcerpt {
				return false
			}
			field.Text = excerpt(field.Text, sought, share)
		}
		room -= length(field.Text)
	}
	return true
}

// excerpt keeps the opening of text, which tends to say what it is about, and what bears on sought.
func excerpt(text, sought string, room int) string {
	s := newSearch(sought, []ground.Passage{{Text: text}}, room)
	if len(s.pieces) > 0 && length(s.pieces[0].text) <= room/2 {
		s.unread = slices.Insert(s.unread, 0, 0)
	}
	return s.next()
}
