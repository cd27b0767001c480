package support

import (
	"regexp"
	"slices"
	"strings"
)

var (
	dayRange  = regexp.MustCompile(`(?i)\b([a-z]+day)s?(?: ?(?:to|through|thru|until|[-–]) ?([a-z]+day)s?)?\b`)
	allWeek   = regexp.MustCompile(`(?i)\b(?:(?:seven|7) days a week|every day|daily)\b`)
	weekParts = strings.NewReplacer("weekday", "monday to friday", "weekend", "saturday to sunday")
	opening   = regexp.MustCompile(`(?i)\b(?:opens?|opening|hours|operat\w+)\b`)
	dayField  = regexp.MustCompile(`(?i)day: \d`)
	excepts   = regexp.MustCompile(`(?i)\b(?:except|closed|not|most|some|vary|varies|varying|other|as (?:early|late) as)\b`)
)

func timesOf(text string) []quantity {
	var times []quantity
	for _, match := range timeOrPeriod.FindAllStringSubmatch(text, -1) {
		if q := quantityOf(match); q.scale == minuteOfDay {
			times = append(times, quantity{minuteOfDay, q.value % (24 * 60)})
		}
	}
	return times
}

// daysOf returns the weekdays that text names, alone or as a range, Monday being 0.
func daysOf(text string) (days []int) {
	if allWeek.MatchString(text) {
		return []int{0, 1, 2, 3, 4, 5, 6}
	}
	text = weekParts.Replace(strings.ToLower(text))
	for _, match := range dayRange.FindAllStringSubmatch(text, -1) {
		first := slices.Index(weekdays[:], match[1])
		last := slices.Index(weekdays[:], match[2])
		if first < 0 {
			continue
		}
		days = append(days, first)
		for day := first; last >= 0 && day != last; {
			day = (day + 1) % len(weekdays)
			days = append(days, day)
		}
	}
	return days
}

// hoursDiffer reports whether the claim gives opening and closing times for a
// day, and the day's recorded hours are not among them.
func (r *reading) hoursDiffer() bool {
	times := timesOf(r.claim.text)
	if len(times) == 0 || len(times)%2 == 1 || excepts.MatchString(r.claim.text) || !opening.MatchString(r.claim.text) || unreadTime.MatchString(r.claim.text) {
		return false
	}
	return slices.ContainsFunc(daysOf(r.claim.text), func(day int) bool {
		var recorded [][2]quantity
		for _, s := range r.sources {
			recorded = append(recorded, s.record.hours[day]...)
		}
		return len(recorded) > 0 && !r.inProse(times) && !slices.ContainsFunc(recorded, func(hours [2]quantity) bool {
			return hours[0] == hours[1] || slices.Contains(times, hours[0]) && slices.Contains(times, hours[1])
		})
	})
}

// unreadTime matches the times that timesOf misses, as in "9 to 5 pm".
var unreadTime = regexp.MustCompile(`(?i)\b(?:noon|midday|midnight)\b|(?:^| )\d\d?(?::\d\d)? ?(?:to|[-–]) ?\d\d?(?::\d\d)? ?[ap]\.?m\b`)

// inProse reports whether a sentence that is no weekday's field gives the times, as for a kitchen's own hours.
func (r *reading) inProse(times []quantity) bool {
	return slices.ContainsFunc(r.selected, func(s *sentence) bool {
		theirs := timesOf(s.Text)
		return !dayField.MatchString(s.Text) && slices.Contains(theirs, times[0]) && slices.Contains(theirs, times[1])
	})
}
