package document

import (
	"regexp"
	"strings"
)

// maxStyleChain bounds the styles that one inherits from, which may form a loop.
const maxStyleChain = 20

var headingStyle = regexp.MustCompile(`^heading ?([1-9])$`)

// wordStyles holds a document's styles by id.
type wordStyles map[string]*element

// index maps the children of one name by an attribute.
func index(parent *element, name, key string) map[string]*element {
	found := map[string]*element{}
	for _, e := range parent.all() {
		if e.name == name {
			found[e.attribute(key)] = e
		}
	}
	return found
}

// inherited returns a property of a style, or of the nearest one that it is based on.
func (s wordStyles) inherited(id string, names ...string) *element {
	for i := 0; i < maxStyleChain && s[id] != nil; i++ {
		if property := s[id].find(names...); property != nil {
			return property
		}
		id = s[id].value("basedOn")
	}
	return nil
}

// name returns a style's name, which unlike its id is English in every language.
func (s wordStyles) name(id string) string {
	if name := s[id].value("name"); name != "" {
		id = name
	}
	return strings.ToLower(id)
}

// headingLevel returns a paragraph's level from 1, or zero for body text.
func (s wordStyles) headingLevel(properties *element) int {
	const bodyText = 9
	id, outline := properties.value("pStyle"), properties.find("outlineLvl")
	for i := 0; i < maxStyleChain && outline == nil && id != ""; i++ {
		if match := headingStyle.FindStringSubmatch(s.name(id)); match != nil {
			return integer(match[1], 0)
		}
		outline, id = s[id].find("pPr", "outlineLvl"), s[id].value("basedOn")
	}
	if level := integer(outline.value(), bodyText); level >= 0 && level < bodyText {
		return level + 1
	}
	return 0
}

// runProperty returns a property as the run, its style or its paragraph's style sets it.
func (s wordStyles) runProperty(properties *element, paragraphStyle, name string) *element {
	if own := properties.find(name); own != nil {
		return own
	}
	if styled := s.inherited(properties.value("rStyle"), "rPr", name); styled != nil {
		return styled
	}
	return s.inherited(paragraphStyle, "rPr", name)
}
