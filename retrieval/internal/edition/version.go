package edition

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	versionPart = regexp.MustCompile(`\d+|\pL+`)
	labels      = []string{"v", "ver", "version", "rev", "revision"}
	previews    = []string{"alpha", "beta", "dev", "draft", "pre", "preview", "rc"}
)

// compareVersions orders naturally: 1.9 < 1.10 < 2.0-rc1 < 2 = v2.0 < 2a.
func compareVersions(a, b string) int {
	x, y := versionParts(a), versionParts(b)
	for len(x) < len(y) {
		x = append(x, "")
	}
	for len(y) < len(x) {
		y = append(y, "")
	}
	return slices.CompareFunc(x, y, func(p, q string) int {
		return cmp.Or(cmp.Compare(weight(p), weight(q)), cmp.Compare(p, q))
	})
}

// versionParts returns words, and numbers without their leading zeros, so that 0 equals a missing part.
func versionParts(version string) []string {
	parts := versionPart.FindAllString(strings.ToLower(version), -1)
	if len(parts) > 1 && slices.Contains(labels, parts[0]) {
		parts = parts[1:]
	}
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	return parts
}

// weight puts previews first, then nothing, then other words, then numbers by their length.
func weight(part string) int {
	switch {
	case slices.Contains(previews, part):
		return -1
	case part == "":
		return 0
	case part[0] > '9':
		return 1
	}
	return 1 + len(part)
}
