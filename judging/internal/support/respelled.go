package support

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/words"
)

var compound = regexp.MustCompile(`\b[A-Za-z]{1,20}-[A-Za-z]{2,20}\b|\b[A-Za-z]{5,30}\b`)

// respell joins or parts the claim's compounds as the passages do: "Wi-Fi" and "WiFi", "takeout" and "take out".
func respell(claim string, sources []*source) string {
	if len(claim) > maxClaimWords*20 {
		return claim
	}
	return compound.ReplaceAllStringFunc(claim, func(own string) string {
		if written(own, sources) {
			return own
		}
		if joined := strings.ReplaceAll(own, "-", ""); joined != own {
			if written(joined, sources) {
				return joined
			}
			return own
		}
		for at := 2; at <= len(own)-2; at++ {
			if parted := own[:at] + " " + own[at:]; !words.Split(parted)[0].Stop() && written(parted, sources) {
				return parted
			}
		}
		return own
	})
}

// written reports whether some source has the phrase's words in a row.
func written(phrase string, sources []*source) bool {
	var stems []string
	for _, word := range words.Split(phrase) {
		stems = append(stems, word.Stem)
	}
	return slices.ContainsFunc(sources, func(s *source) bool {
		if slices.ContainsFunc(stems, func(stem string) bool { return s.vocabulary[stem] == 0 }) {
			return false
		}
		return len(stems) == 1 || slices.ContainsFunc(s.units, func(u unit) bool {
			for at := range len(u.sequence) - len(stems) + 1 {
				if slices.Equal(u.sequence[at:at+len(stems)], stems) {
					return true
				}
			}
			return false
		})
	})
}
