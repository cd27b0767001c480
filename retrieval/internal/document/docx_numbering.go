package document

import (
	"cmp"
	"regexp"
	"strconv"
)

const listLevels = 9

var levelMark = regexp.MustCompile(`%[1-9]`)

// wordCounter counts the items of every list that shares one abstract definition.
type wordCounter struct {
	values  [listLevels]int
	started [listLevels]bool
}

// wordList is a list's definition, with its overrides applied.
type wordList struct {
	levels  [listLevels]*element
	starts  [listLevels]int
	counter *wordCounter
	// restarts marks the levels that start again at the list's first item on them.
	restarts [listLevels]bool
}

// wordLists holds a document's lists by id.
type wordLists map[string]*wordList

func readWordLists(root *element, styles wordStyles) wordLists {
	abstracts, instances := index(root, "abstractNum", "abstractNumId"), index(root, "num", "numId")
	lists, shared := wordLists{}, map[*element]*wordList{}
	for id, instance := range instances {
		abstract := abstracts[instance.value("abstractNumId")]
		if link := abstract.value("numStyleLink"); link != "" {
			abstract = abstracts[instances[styles[link].value("pPr", "numPr", "numId")].value("abstractNumId")]
		}
		if shared[abstract] == nil {
			shared[abstract] = &wordList{counter: &wordCounter{}}
			shared[abstract].define(abstract)
		}
		list := *shared[abstract]
		list.define(instance)
		lists[id] = &list
	}
	return lists
}

// define applies the levels of an abstract definition, or the overrides of a list.
func (l *wordList) define(definition *element) {
	for _, level := range definition.all() {
		i := integer(level.attribute("ilvl"), -1)
		if i < 0 || i >= listLevels {
			continue
		}
		restart := level.find("startOverride")
		if level.name == "lvlOverride" {
			level = level.find("lvl")
		}
		if level != nil {
			l.levels[i], l.starts[i] = level, integer(level.value("start"), l.starts[i])
		}
		if restart != nil {
			l.starts[i], l.restarts[i] = integer(restart.value(), 1), true
		}
	}
}

// next counts a paragraph. It returns its number as shown (none for a bullet), and its depth: zero outside a list.
func (lists wordLists) next(properties *element, styles wordStyles) (label string, depth int) {
	style := properties.value("pStyle")
	list := lists[cmp.Or(properties.value("numPr", "numId"), styles.inherited(style, "pPr", "numPr", "numId").value())]
	if list == nil {
		return "", 0
	}
	level := styles.inherited(style, "pPr", "numPr", "ilvl").value()
	for i, definition := range list.levels {
		if style != "" && definition.value("pStyle") == style {
			level = strconv.Itoa(i)
		}
	}
	i := min(max(integer(cmp.Or(properties.value("numPr", "ilvl"), level), 0), 0), listLevels-1)
	list.count(i)
	return list.label(i), i + 1
}

func (l *wordList) count(level int) {
	c := l.counter
	c.values[level]++
	for i := range level + 1 {
		if !c.started[i] || l.restarts[i] {
			c.values[i], c.started[i], l.restarts[i] = l.starts[i], true, false
		}
	}
	for i := level + 1; i < listLevels; i++ {
		if level < integer(l.levels[i].value("lvlRestart"), i) {
			c.started[i] = false
		}
	}
}

func (l *wordList) label(level int) string {
	definition := l.levels[level]
	if definition.value("numFmt") == "bullet" {
		return ""
	}
	return squeeze(clean(levelMark.ReplaceAllStringFunc(Name(definition.value("lvlText")), func(mark string) string {
		i := mark[1] - '1'
		format := l.levels[i].value("numFmt")
		if definition.find("isLgl").on() && format != "decimalZero" {
			format = "decimal"
		}
		return numeral(l.counter.values[i], format)
	})))
}
