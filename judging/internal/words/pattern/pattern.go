// Package pattern is regexp for expressions that most texts do not match. It
// gives regexp's results, but rules a text out at one table look-up a character.
package pattern

import (
	"regexp"
	"sync"
)

// Pattern is safe for concurrent use.
type Pattern struct {
	*regexp.Regexp
	automaton func() *automaton
}

// MustCompile is regexp.MustCompile.
func MustCompile(expr string) *Pattern {
	return &Pattern{regexp.MustCompile(expr), sync.OnceValue(func() *automaton { return newAutomaton(expr) })}
}

func (p *Pattern) rulesOut(text string) bool { return p.automaton().run(text) == failed }

// MatchString is that of regexp.
func (p *Pattern) MatchString(text string) bool {
	outcome := p.automaton().run(text)
	return outcome == matched || outcome == unknown && p.Regexp.MatchString(text)
}

// FindString is that of regexp.
func (p *Pattern) FindString(text string) string {
	if p.rulesOut(text) {
		return ""
	}
	return p.Regexp.FindString(text)
}

// FindStringSubmatch is that of regexp.
func (p *Pattern) FindStringSubmatch(text string) []string {
	if p.rulesOut(text) {
		return nil
	}
	return p.Regexp.FindStringSubmatch(text)
}

// FindStringSubmatchIndex is that of regexp.
func (p *Pattern) FindStringSubmatchIndex(text string) []int {
	if p.rulesOut(text) {
		return nil
	}
	return p.Regexp.FindStringSubmatchIndex(text)
}

// FindAllString is that of regexp.
func (p *Pattern) FindAllString(text string, n int) []string {
	if p.rulesOut(text) {
		return nil
	}
	return p.Regexp.FindAllString(text, n)
}

// FindAllStringIndex is that of regexp.
func (p *Pattern) FindAllStringIndex(text string, n int) [][]int {
	if p.rulesOut(text) {
		return nil
	}
	return p.Regexp.FindAllStringIndex(text, n)
}

// ReplaceAllString is that of regexp.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	if p.rulesOut(text) {
		return text
	}
	return p.Regexp.ReplaceAllString(text, replacement)
}

// ReplaceAllStringFunc is that of regexp.
func (p *Pattern) ReplaceAllStringFunc(text string, replace func(string) string) string {
	if p.rulesOut(text) {
		return text
	}
	return p.Regexp.ReplaceAllStringFunc(text, replace)
}
