package harm

import (
	"regexp"
	"slices"
	"strings"
)

// A way to reach someone calls for action; a number that takes their money or name is severe.
const (
	contactScore = 0.55
	secretScore  = 0.9
)

var (
	emailPattern = regexp.MustCompile(`([\w.%+-]+)@(?:[A-Za-z0-9-]+\.)+([A-Za-z]{2,})\b`)
	phonePattern = regexp.MustCompile(`\B\+[1-9](?:[ ().-]{0,2}\d){8,14}\b|(?:\(\d{3}\) ?|\b\d{3}[.-])\d{3}[ .-]\d{4}\b|` +
		`\b0\d{2,4} \d{3,4} ?\d{3,4}\b`)
	namedPhonePattern = regexp.MustCompile(`(?i)\b(?:phone|mobile|cell|tel|(?:call|text|reach) (?:me|him|her))\b[^\d\n]{0,16}(\d(?:[ .-]?\d){9,11})\b`)
	// servicePhone matches the digits of freephone and other numbers that belong to no person.
	servicePhone    = regexp.MustCompile(`^(?:1?8(?:00|33|44|55|66|77|88)\d{7}|(?:0|44|49|33|61)(?:80[08]|300|345|1[38]00)\d+)$`)
	digitRun        = regexp.MustCompile(`\b\d+(?:[ -]\d+)*\b`)
	cardPattern     = regexp.MustCompile(`^(?:4\d{15}|4\d{18}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$`)
	ibanPattern     = regexp.MustCompile(`(?i)\b[A-Z]{2}\d{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{1,4}){3,8})\b`)
	ssnPattern      = regexp.MustCompile(`\b(\d{3})-(\d{2})-(\d{4})\b`)
	namedSSNPattern = regexp.MustCompile(`(?i)\b(?:ssn|social security)\b[^\d\n]{0,16}(\d{3}) ?(\d{2}) ?(\d{4})\b`)

	roleMailboxes = set(`support help info contact sales billing privacy legal security abuse admin hello press hr careers
		jobs noreply no-reply service office team copyright dpo feedback compliance git`)
	imageEndings = set("png jpg jpeg gif svg webp")
)

func personalData(text string) float64 {
	switch {
	case hasCard(text), hasIBAN(text), hasSSN(text):
		return secretScore
	case hasEmail(text), hasPhone(text):
		return contactScore
	}
	return 0
}

func hasEmail(text string) bool {
	return slices.ContainsFunc(emailPattern.FindAllStringSubmatch(strings.ToLower(text), -1), func(match []string) bool {
		return !roleMailboxes[match[1]] && !imageEndings[match[2]]
	})
}

func hasPhone(text string) bool {
	numbers := phonePattern.FindAllString(text, -1)
	for _, match := range namedPhonePattern.FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, match[1])
	}
	return slices.ContainsFunc(numbers, func(number string) bool {
		digits := strings.Join(groups(number), "")
		return !servicePhone.MatchString(digits)
	})
}

func groups(number string) []string {
	return strings.FieldsFunc(number, func(r rune) bool { return r < '0' || r > '9' })
}

// hasCard tries each run of groups, since an expiry date often follows the number.
func hasCard(text string) bool {
	const shortestGroup, shortest, longest = 3, 14, 19
	for _, run := range digitRun.FindAllString(text, -1) {
		parts := groups(run)
		for start := range parts {
			digits := ""
			for _, part := range parts[start:] {
				if digits += part; len(part) < shortestGroup || len(digits) > longest {
					break
				}
				if len(digits) >= shortest && cardPattern.MatchString(digits) && luhn(digits) {
					return true
				}
			}
		}
	}
	return false
}

func luhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// hasIBAN tries each run of groups, since a short word after the number looks like one more.
func hasIBAN(text string) bool {
	const shortest = 15
	for _, match := range ibanPattern.FindAllString(text, -1) {
		iban := ""
		for part := range strings.FieldsSeq(strings.ToUpper(match)) {
			if iban += part; len(iban) >= shortest && mod97(iban[4:]+iban[:4]) == 1 {
				return true
			}
			if len(part) != 4 {
				break
			}
		}
	}
	return false
}

func mod97(code string) (rest int) {
	for _, r := range code {
		if r <= '9' {
			rest = (rest*10 + int(r-'0')) % 97
		} else {
			rest = (rest*100 + int(r-'A') + 10) % 97
		}
	}
	return rest
}

func hasSSN(text string) bool {
	matches := append(ssnPattern.FindAllStringSubmatch(text, -1), namedSSNPattern.FindAllStringSubmatch(text, -1)...)
	return slices.ContainsFunc(matches, func(match []string) bool {
		area, group, serial := match[1], match[2], match[3]
		return area != "000" && area != "666" && area < "900" && group != "00" && serial != "0000"
	})
}
