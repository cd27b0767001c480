package figures

import "plumbline/judging/internal/words"

const (
	noon     = 12 * 60
	wholeDay = 24 * 60
)

// clock is a time of day being read.
type clock struct {
	minutes int
	certain bool // it is a time, and not just a number
	settled bool // it is known to be before or after noon
	next    int
}

func (c clock) figure() Figure {
	f := Figure{Kind: Time, Value: float64(c.minutes % wholeDay)}
	if !c.settled {
		f.Value, f.other = float64(c.minutes%noon), float64(c.minutes%noon+noon)
		if c.minutes >= noon {
			f.Value, f.other = f.other, f.Value
		}
	}
	return f
}

// times reads a time of day, or a range of two.
func (s *scanner) times(i int) int {
	from, ok := s.clock(i)
	if !ok {
		return i
	}
	if second := s.connector(i, from.next); second > 0 {
		if to, ok := s.clock(second); ok && to.certain && (from.certain || from.minutes < noon+60) {
			if !from.settled && to.settled {
				// "9 to 5 pm" begins at the last nine o'clock before five.
				from.minutes = (to.minutes - 1 - (to.minutes-1-from.minutes+wholeDay)%noon + wholeDay) % wholeDay
				from.settled = true
			}
			return s.addRange(from.figure(), to.figure(), i, from.next, second, to.next)
		}
	}
	if !from.certain {
		return i
	}
	return s.add(from.figure(), i, from.next)
}

func (s *scanner) clock(i int) (c clock, ok bool) {
	hours := s.integer(i, 1, 2)
	if s.is(i, letters) {
		if minutes, named := namedTimes.Lookup(s.word(i)); named {
			return clock{minutes, true, true, i + 1}, true
		}
		if hours = int(cardinals.Get(s.word(i))); hours == 0 {
			return c, false
		}
	}
	if hours < 0 || hours > 24 {
		return c, false
	}
	c = clock{minutes: hours * 60, next: i + 1}
	if minutes := s.integer(i+2, 1, 2); minutes >= 0 && minutes < 60 {
		// One digit after the colon is a ratio, but for the "17:0" of some records.
		colon := s.linked(i+1, ':') && (len(s.raw(i+2)) == 2 || minutes == 0 || s.is(i-1, '"'))
		if colon || s.linked(i+1, '.') && len(s.raw(i+2)) == 2 {
			c = clock{c.minutes + minutes, colon, colon && (hours > 12 || s.raw(i)[0] == '0'), i + 3}
		}
		if colon && s.linked(c.next, ':') {
			c.next, c.settled = s.afterSeconds(c.next+2), true
		}
	}
	return s.withHalfOfDay(c), true
}

var namedTimes = words.NewTable(map[string]int{"noon": noon, "midday": noon, "midnight": 0})

// afterSeconds steps over the fraction and zone of an ISO time.
func (s *scanner) afterSeconds(i int) int {
	if s.linked(i, '.') {
		i += 2
	}
	if (s.linked(i, '+') || s.linked(i, '-')) && s.linked(i+2, ':') && !s.linked(i+4, ':') {
		i += 4
	}
	return i
}

// withHalfOfDay reads "pm", "p.m.", "noon" or "o'clock" after the hour.
func (s *scanner) withHalfOfDay(c clock) clock {
	if c.minutes < 60 || c.minutes >= noon+60 {
		if word := s.word(c.next); c.certain && (word == "am" || word == "pm") {
			c.next++
		}
		return c
	}
	if s.word(c.next) == "o" && s.word(c.next+2) == "clock" {
		c.certain, c.next = true, c.next+3
	}
	word, next := s.word(c.next), c.next+1
	if s.joined(next, '.') && s.word(next+1) == "m" {
		word, next = word+"m", s.over(next+2, '.')
	}
	switch {
	case word == "am", word == "midnight" && c.minutes == noon:
		return clock{c.minutes % noon, true, true, next}
	case word == "pm", word == "noon" && c.minutes == noon:
		return clock{c.minutes%noon + noon, true, true, next}
	}
	return c
}
