package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// edge stands before and after the text.
const edge = -1

// beyondASCII has the other characters that an automaton reads. A text with any more is left to regexp.
var beyondASCII = [...]rune{edge, '’', '“', '”', '‘', '—', '–', '§', '€', '£', '…', '\u00a0', '\u202f'}

// The first ids are outcomes, and the rest are states.
const (
	unknown = iota
	matched
	failed
	start
	// maxStates bounds an automaton to about 1 MB. A text that needs more is left to regexp.
	maxStates = 1024
)

// moves holds the id that each character leads to.
type moves [utf8.RuneSelf + len(beyondASCII)]atomic.Uint32

// state is the instructions that are waiting, four bytes each, and the kind of character just read.
type state struct {
	waiting string
	last    rune
}

// automaton is a deterministic one, built as texts call for its states.
type automaton struct {
	// moves[id] is set before any move leads to id.
	moves [maxStates]*moves
	full  atomic.Bool

	mu       sync.Mutex
	program  *syntax.Prog
	anchored bool
	states   []state
	ids      map[state]uint32
}

func newAutomaton(expr string) *automaton {
	// Neither can fail on what regexp has compiled.
	parsed, _ := syntax.Parse(expr, syntax.Perl)
	program, _ := syntax.Compile(parsed.Simplify())
	a := &automaton{program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0, states: make([]state, start), ids: map[state]uint32{}}
	a.idOf(state{last: edge})
	return a
}

// run returns an outcome.
func (a *automaton) run(text string) uint32 {
	id := uint32(start)
	for _, r := range text {
		column := int(r)
		if r >= utf8.RuneSelf {
			if column = utf8.RuneSelf + slices.Index(beyondASCII[:], r); column < utf8.RuneSelf {
				return unknown
			}
		}
		next := a.moves[id][column].Load()
		if next == unknown {
			next = a.learn(id, column, r)
		}
		if id = next; id < start {
			return id
		}
	}
	if outcome := a.moves[id][utf8.RuneSelf].Load(); outcome != unknown {
		return outcome
	}
	return a.learn(id, utf8.RuneSelf, edge)
}

func (a *automaton) learn(id uint32, column int, r rune) uint32 {
	if a.full.Load() {
		return unknown
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	next := a.step(a.states[id], r)
	a.moves[id][column].Store(next)
	return next
}

func (a *automaton) step(from state, r rune) uint32 {
	open := []uint32{uint32(a.program.Start)}
	for pc := range slices.Chunk([]byte(from.waiting), 4) {
		open = append(open, binary.LittleEndian.Uint32(pc))
	}
	var after []uint32
	context, seen := syntax.EmptyOpContext(from.last, r), make([]bool, len(a.program.Inst))
	for len(open) > 0 {
		pc := open[len(open)-1]
		if open = open[:len(open)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			open = append(open, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			open = append(open, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				open = append(open, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				after = append(after, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	if r == edge || a.anchored && len(after) == 0 {
		return failed
	}
	slices.Sort(after)
	var waiting []byte
	for _, pc := range slices.Compact(after) {
		waiting = binary.LittleEndian.AppendUint32(waiting, pc)
	}
	return a.idOf(state{string(waiting), kindOf(r)})
}

// kindOf returns one character for all that ^ and \b cannot tell apart.
func kindOf(r rune) rune {
	switch {
	case syntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}

func (a *automaton) idOf(s state) uint32 {
	if id, known := a.ids[s]; known {
		return id
	}
	if len(a.states) == maxStates {
		a.full.Store(true)
		return unknown
	}
	id := uint32(len(a.states))
	a.states, a.ids[s], a.moves[id] = append(a.states, s), id, new(moves)
	return id
}
