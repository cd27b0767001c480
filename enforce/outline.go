package enforce

import (
	"strings"

	"plumbline/ground"
)

// part is a segment as edited.
type part struct {
	ground.Segment
	claim   *ground.Claim
	removed bool
}

func (p part) blank() bool { return p.Kind != ground.Thinking && strings.TrimSpace(p.Raw) == "" }

// introduces reports a part that has no use without something under it.
func (p part) introduces() bool {
	return p.Kind == ground.Framing && (p.LeadIn || p.Block == ground.InHeading || p.Block == ground.InTableHead || p.Block == ground.InRule)
}

// substantial reports a part that is worth sending even if it is all that is left.
func (p part) substantial() bool {
	return !p.removed && !p.blank() && !p.introduces() && p.Kind != ground.Thinking && p.Block != ground.InSourceList
}

// outline holds back headings, lead-ins and table headers until something
// under them stays, and removes those that lose all they had.
type outline struct {
	waiting []part
	open    []scope // outermost first
}

// scope is an introduction under which nothing has stayed so far.
type scope struct {
	start    int // in waiting
	lost     bool
	followed bool
	first    ground.Block // of what follows it
}

// add returns the parts whose fate is now settled.
func (o *outline) add(p part) []part {
	if p.blank() || p.Block == ground.InRule && len(o.open) > 0 && !o.open[len(o.open)-1].followed {
		o.waiting = append(o.waiting, p)
		return nil
	}
	for len(o.open) > 0 && !o.covers(&o.open[len(o.open)-1], p) {
		o.closeScope()
	}
	o.waiting = append(o.waiting, p)
	switch {
	case p.removed:
		o.noteLoss()
	case p.introduces():
		o.open = append(o.open, scope{start: len(o.waiting) - 1})
	default:
		return o.flush()
	}
	return nil
}

func (o *outline) covers(s *scope, p part) bool {
	intro := o.waiting[s.start]
	if !s.followed {
		s.followed, s.first = true, p.Block
	}
	switch {
	case p.Block == ground.InSourceList:
		return false
	case intro.Block == ground.InRule:
		return p.Block != ground.InRule
	case p.Block == ground.InRule:
		return intro.Block == ground.InHeading && s.first == ground.InHeading
	case intro.Block == ground.InHeading:
		return p.Block != ground.InHeading || p.Depth > intro.Depth
	case intro.Block == ground.InTableHead:
		return p.Block == ground.InTableRow || p.Block == ground.InTableHead && !s.lost
	case intro.Block == ground.InList:
		return p.Block == ground.InList && p.Depth > intro.Depth || p.Block == ground.InCode
	case s.first == ground.InHeading || p.Block == ground.InHeading:
		return s.first == ground.InHeading
	case p.Block == ground.InParagraph:
		return s.first == ground.InParagraph && (p.Kind != ground.Framing || !s.lost)
	}
	return true
}

func (o *outline) noteLoss() {
	if len(o.open) > 0 {
		o.open[len(o.open)-1].lost = true
	}
}

func (o *outline) closeScope() {
	s := o.open[len(o.open)-1]
	o.open = o.open[:len(o.open)-1]
	if !s.lost {
		return
	}
	o.waiting[s.start].removed = true
	for i := s.start + 1; i < len(o.waiting) && (o.waiting[i].blank() || o.waiting[i].Block == ground.InRule); i++ {
		o.waiting[i].removed = !o.waiting[i].blank()
	}
	o.noteLoss()
}

func (o *outline) flush() []part {
	parts := o.waiting
	*o = outline{}
	return parts
}

func (o *outline) finish() []part {
	for len(o.open) > 0 {
		o.closeScope()
	}
	return o.flush()
}
