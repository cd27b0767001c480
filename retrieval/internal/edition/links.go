package edition

import (
	"path"
	"slices"
)

// anyFolder stands for the folder in an address that holds in all of them.
const anyFolder = -1

type address struct {
	folder int
	name   string
}

// directory finds the documents that supersedes and superseded_by name.
type directory map[address][]*candidate

func newDirectory(docs []*candidate) directory {
	dir := directory{}
	for _, d := range docs {
		for _, name := range []string{d.id, d.Path, withoutExtension(d.Path)} {
			for _, at := range []address{{d.Folder, name}, {anyFolder, name}} {
				if name != "" {
					dir[at] = append(dir[at], d)
				}
			}
		}
	}
	return dir
}

// find takes each name in its nearest sense. A document's own id names no version in particular.
func (dir directory) find(from *candidate, names []string) []*candidate {
	var found []*candidate
	for _, name := range names {
		if name == from.id {
			continue
		}
		beside := path.Join(path.Dir(from.Path), name)
		for _, at := range []address{{from.Folder, beside}, {from.Folder, name}, {anyFolder, beside}, {anyFolder, name}} {
			if others := those(dir[at], func(d *candidate) bool { return d != from }); len(others) > 0 {
				found = append(found, others...)
				break
			}
		}
	}
	return found
}

// followLinks settles the documents that name one another.
func followLinks(docs []*candidate) {
	if !slices.ContainsFunc(docs, func(d *candidate) bool { return len(d.Supersedes)+len(d.SupersededBy) > 0 }) {
		return
	}
	dir := newDirectory(docs)
	older, succeeded := map[*candidate][]*candidate{}, map[*candidate]bool{}
	for _, d := range docs {
		older[d] = append(older[d], dir.find(d, d.Supersedes)...)
		successors := dir.find(d, d.SupersededBy)
		for _, successor := range successors {
			older[successor] = append(older[successor], d)
		}
		if len(d.SupersededBy) > 0 && len(successors) == 0 {
			d.standing = Lapsed
		}
	}
	for _, d := range docs {
		for _, old := range older[d] {
			succeeded[old] = succeeded[old] || !d.future
		}
	}
	// Starting only from the newest leaves documents that name each other in a circle all in view.
	for _, d := range docs {
		if !d.future && !succeeded[d] {
			replaceAll(older, d)
		}
	}
	for _, d := range docs {
		if d.future && d.standing == Current && slices.ContainsFunc(older[d], (*candidate).inForce) {
			d.standing = Upcoming
		}
	}
}

func replaceAll(older map[*candidate][]*candidate, newer *candidate) {
	for _, old := range older[newer] {
		if old.standing != Replaced && !old.future {
			old.standing = Replaced
			replaceAll(older, old)
		}
	}
}
