package edition

import "slices"

// Document is an edition with its place.
type Document struct {
	Edition
	// Folder tells sources apart, and Path is slash-separated within one.
	Folder      int
	Path, Title string
}

// Standing is how a document stands among others.
type Standing int

// The standings.
const (
	// Current is that of any document of which nothing else is known.
	Current Standing = iota
	// Lapsed is marked superseded, with no successor in force among the others.
	Lapsed
	// Replaced has a successor in force among the others.
	Replaced
	// Upcoming takes effect later, and another version holds until then.
	Upcoming
)

// Hidden reports whether another version is to be used instead.
func (s Standing) Hidden() bool { return s == Replaced || s == Upcoming }

type candidate struct {
	*Document
	identity
	standing Standing
	future   bool
}

// Standings returns the standing of each document on the day given as YYYY-MM-DD.
// None gives way to one of a less trusted provenance.
func Standings(docs []Document, today string) []Standing {
	standings := make([]Standing, len(docs))
	if !slices.ContainsFunc(docs, Document.versioned) {
		return standings
	}
	all := make([]candidate, len(docs))
	for i := range docs {
		all[i] = candidate{Document: &docs[i], identity: identify(docs[i]), future: docs[i].Effective > today}
	}
	for level := range classes {
		if !slices.ContainsFunc(docs, func(d Document) bool { return doubt(d.Provenance) == level }) {
			continue
		}
		var trusted []*candidate
		for i := range all {
			if doubt(docs[i].Provenance) <= level {
				trusted = append(trusted, &all[i])
			}
		}
		settle(trusted)
		for i := range all {
			if doubt(docs[i].Provenance) == level {
				standings[i] = all[i].standing
			}
		}
	}
	return standings
}

func (d Document) versioned() bool {
	return d.Superseded || d.Version != "" || d.Effective != "" || len(d.Supersedes)+len(d.SupersededBy) > 0
}

func settle(docs []*candidate) {
	for _, d := range docs {
		d.standing = Current
		if d.Superseded {
			d.standing = Lapsed
		}
	}
	followLinks(docs)
	for _, family := range families(docs) {
		if len(family) > 1 {
			choose(family)
		}
	}
	replaceByLikeness(docs)
}

func (c *candidate) inForce() bool { return c.standing == Current && !c.future }

// choose hides the versions of one document that surely are not the one in force.
func choose(family []*candidate) {
	if !slices.ContainsFunc(family, (*candidate).inForce) {
		keepNewest(those(family, func(d *candidate) bool { return d.standing == Lapsed && !d.future }))
		return
	}
	for _, d := range family {
		switch {
		case d.standing == Lapsed:
			d.standing = Replaced
		case d.standing == Current && d.future:
			d.standing = Upcoming
		}
	}
	keepNewest(those(family, (*candidate).inForce))
}

// keepNewest goes by date, and among those left by version. What lacks either is not judged by it.
func keepNewest(docs []*candidate) {
	var latest, highest string
	for _, d := range docs {
		latest = max(latest, d.Effective)
	}
	for _, d := range docs {
		if before(d.Effective, latest) {
			d.standing = Replaced
		} else if d.Version != "" && (highest == "" || compareVersions(d.Version, highest) > 0) {
			highest = d.Version
		}
	}
	for _, d := range docs {
		if d.Version != "" && highest != "" && compareVersions(d.Version, highest) < 0 {
			d.standing = Replaced
		}
	}
}

// replaceByLikeness finds successors that were renamed or retitled. Two ids always tell documents apart.
func replaceByLikeness(docs []*candidate) {
	anyID, noID := map[identity]bool{}, map[identity]bool{}
	for _, d := range those(docs, (*candidate).inForce) {
		for _, sign := range d.likenesses() {
			anyID[sign], noID[sign] = true, noID[sign] || d.id == ""
		}
	}
	for _, d := range those(docs, func(d *candidate) bool { return d.standing == Lapsed }) {
		if slices.ContainsFunc(d.likenesses(), func(sign identity) bool { return noID[sign] || d.id == "" && anyID[sign] }) {
			d.standing = Replaced
		}
	}
}

func those(docs []*candidate, keep func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(docs), func(d *candidate) bool { return !keep(d) })
}
