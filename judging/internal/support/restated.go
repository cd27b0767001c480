package support

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var (
	// timeOrPeriod matches "9:30 pm", "9 a.m.", "21:30", "two weeks" and the "14) days" of "fourteen (14) days".
	timeOrPeriod = regexp.MustCompile(`(?i)\b(?:(\d\d?)(?::(\d\d))? ?([ap])(?:m\b|\.m\b)|(\d\d?):(\d\d?)\b|` +
		`([\d.,]*\d|[a-z]+ty[- ][a-z]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\)? (minute|hour|day|week|month|year)s?\b)`)
	smallNumbers = map[string]int{
		"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6,
		"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12,
	}
	periodUnits = map[string]quantity{
		"minute": {minutes, 1}, "hour": {minutes, 60}, "day": {minutes, 24 * 60}, "week": {minutes, 7 * 24 * 60},
		"month": {months, 1}, "year": {months, 12},
	}
)

type scale int

const (
	unreadable scale = iota
	minutes
	months
	minuteOfDay
)

// quantity is equal for two ways to write one period or time of day.
type quantity struct {
	scale scale
	value int
}

// wordings is how a text writes its periods and times.
type wordings struct {
	first   map[quantity]string
	written map[string]bool
}

func wordingsOf(text string) wordings {
	w := wordings{map[quantity]string{}, map[string]bool{}}
	for _, match := range timeOrPeriod.FindAllStringSubmatch(text, -1) {
		way := strings.ReplaceAll(match[0], ")", "")
		w.written[way] = true
		if q := quantityOf(match); q.scale != unreadable && w.first[q] == "" {
			w.first[q] = way
		}
	}
	return w
}

// restate writes the claim's periods and times as the passages do, since the
// model does not know that "two weeks" is "14 days", or "9 pm" is "21:00".
func restate(claim string, sources []*source) string {
	return timeOrPeriod.ReplaceAllStringFunc(claim, func(own string) string {
		if strings.Contains(own, ")") {
			return own
		}
		theirs, q := "", quantityOf(timeOrPeriod.FindStringSubmatch(own))
		for _, s := range sources {
			if s.wordings().written[own] {
				return own
			}
			theirs = cmp.Or(theirs, s.wordings().first[q])
		}
		return cmp.Or(theirs, own)
	})
}

func quantityOf(match []string) quantity {
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // zero for a fraction or an absent group
		return n + smallNumbers[strings.ToLower(match[group])]
	}
	switch {
	case strings.EqualFold(match[3], "a"):
		return quantity{minuteOfDay, number(1)%12*60 + number(2)}
	case strings.EqualFold(match[3], "p"):
		return quantity{minuteOfDay, (number(1)%12+12)*60 + number(2)}
	case match[4] != "":
		return quantity{minuteOfDay, number(4)*60 + number(5)}
	case number(6) == 0:
		return quantity{}
	}
	unit := periodUnits[strings.ToLower(match[7])]
	return quantity{unit.scale, unit.value * number(6)}
}
