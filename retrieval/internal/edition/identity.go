package edition

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// mark matches what tells versions apart in a name. A bare number does not: chapter-1 is not an older chapter-2.
const mark = `(?:old|superseded|obsolete|archived?|previous|current|latest|` +
	`(?:v|ver|version|rev|revision) ?\d+(?: \d+)*|(?:19|20)\d\d(?: ?[01]\d(?: ?[0-3]\d)?)?)`

var (
	nameWord   = regexp.MustCompile(`[\pL\pM\pN+#]+`)
	markSuffix = regexp.MustCompile(`(?: ` + mark + `)+$`)
	markAlone  = regexp.MustCompile(`^` + mark + `$`)
	// commonNames, as a name or as a title taken from the first heading, say nothing of what a file is about.
	commonNames = []string{"", "index", "readme", "contents", "table of contents", "definitions", "introduction", "overview", "purpose", "summary"}
)

// identity is what may show that two documents are versions of one.
type identity struct{ id, dir, name, title string }

func identify(d Document) identity {
	var dirs []string
	for dir := range strings.SplitSeq(path.Dir(d.Path), "/") {
		if dir != "." && !markAlone.MatchString(words(dir)) {
			dirs = append(dirs, dir)
		}
	}
	return identity{d.ID, path.Join(dirs...), unmarked(path.Base(withoutExtension(d.Path))), unmarked(d.Title)}
}

func words(name string) string {
	return strings.Join(nameWord.FindAllString(strings.ToLower(name), -1), " ")
}

func unmarked(name string) string { return markSuffix.ReplaceAllString(words(name), "") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// families groups the documents that surely are versions of one: those with
// one id, and those without that agree in place, name and title.
func families(docs []*candidate) map[identity][]*candidate {
	ids := map[identity]string{}
	for _, d := range docs {
		if d.id == "" {
			continue
		}
		if other, seen := ids[d.anonymous()]; seen && other != d.id {
			ids[d.anonymous()] = ""
		} else {
			ids[d.anonymous()] = d.id
		}
	}
	groups := map[identity][]*candidate{}
	for _, d := range docs {
		key := d.identity
		if key.id != "" {
			key = identity{id: key.id}
		} else if id := ids[key]; id != "" {
			key = identity{id: id}
		}
		groups[key] = append(groups[key], d)
	}
	return groups
}

func (i identity) anonymous() identity { return identity{dir: i.dir, name: i.name, title: i.title} }

// likenesses are the looser signs that suffice once a document is marked superseded: its name, or its title.
func (i identity) likenesses() []identity {
	var signs []identity
	if !slices.Contains(commonNames, i.name) {
		signs = append(signs, identity{dir: i.dir, name: i.name})
	}
	if !slices.Contains(commonNames, i.title) {
		signs = append(signs, identity{dir: i.dir, title: i.title})
	}
	return signs
}
