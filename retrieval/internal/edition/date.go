package edition

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	timeOfDay  = regexp.MustCompile(`(?i)(\d)(?:t|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? *(?:z|utc|gmt|[+-]\d\d?(?::?\d\d)?)?$`)
	ordinal    = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)\b(?: of\b)?`)
	separators = strings.NewReplacer("-", " ", "/", " ", ".", " ", ",", " ")
	sept       = regexp.MustCompile(`(?i)\bsept\b`)
)

// dateForms maps the layouts that are read, with spaces for separators, to the one that is written.
var dateForms = map[string]string{
	"2006 1 2": time.DateOnly, "20060102": time.DateOnly, "2 1 2006": time.DateOnly, "1 2 2006": time.DateOnly,
	"2 January 2006": time.DateOnly, "2 Jan 2006": time.DateOnly, "January 2 2006": time.DateOnly, "Jan 2 2006": time.DateOnly,
	"2006 1": "2006-01", "January 2006": "2006-01", "Jan 2006": "2006-01", "2006": "2006",
}

// NormalDate writes a date as YYYY-MM-DD, YYYY-MM or YYYY. Blank text gives "".
func NormalDate(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", nil
	}
	plain := sept.ReplaceAllString(ordinal.ReplaceAllString(timeOfDay.ReplaceAllString(text, "$1"), "$1"), "Sep")
	plain = strings.Join(strings.Fields(separators.Replace(plain)), " ")
	var date string
	for layout, normal := range dateForms {
		parsed, err := time.Parse(layout, plain)
		if err != nil {
			continue
		}
		if date != "" && date != parsed.Format(normal) {
			return "", fmt.Errorf("%.40q could have the day or the month first: write it as YYYY-MM-DD", text)
		}
		date = parsed.Format(normal)
	}
	if date == "" {
		return "", fmt.Errorf("%.40q is not a date: write it as YYYY-MM-DD", text)
	}
	return date, nil
}

// before reports whether date a is known and surely earlier than b: 2026 is not before 2026-03.
func before(a, b string) bool { return a < b && !strings.HasPrefix(b, a) }
