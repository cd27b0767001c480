package document

import (
	"fmt"
	"strconv"
	"strings"
)

// numeral writes n in one of Word's number formats, and in digits for any other.
func numeral(n int, format string) string {
	const largestLettered, largestRoman = 26 * 30, 3999
	switch {
	case format == "none":
		return ""
	case format == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case n < 1:
	case format == "lowerLetter" && n <= largestLettered:
		return strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case format == "lowerRoman" && n <= largestRoman:
		return roman(n)
	case format == "upperLetter", format == "upperRoman":
		return strings.ToUpper(numeral(n, "lower"+strings.TrimPrefix(format, "upper")))
	}
	return strconv.Itoa(n)
}

func roman(n int) string {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	var text strings.Builder
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text.WriteString(strings.Repeat(signs[i], n/value))
		n %= value
	}
	return text.String()
}

// integer reads an attribute's number, or gives the fallback.
func integer(text string, fallback int) int {
	if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32); err == nil {
		return int(n)
	}
	return fallback
}
