package claims

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// boldHeadingDepth ranks a line in bold below every real heading.
const boldHeadingDepth = 7

var sourceListTitles = words.Set("source sources reference references citation citations footnotes bibliography sourcesused sourcescited workscited citedsources")

// reader turns pieces into segments, and remembers what stands above them.
type reader struct {
	leadIns    []leadIn // outermost first
	table      table
	quotation  quotation
	inList     bool
	inSources  bool // under a title such as "Sources:"
	sourceLine bool // in a line that names a source
}

func (r *reader) read(p piece) ground.Segment {
	if p.thinking {
		*r = reader{}
		return ground.Segment{Kind: ground.Thinking, Raw: p.raw, Body: ground.Span{End: len(p.raw)}, EndsThinking: p.endsThinking}
	}
	s := ground.Segment{Raw: p.raw, Block: p.line.block, Body: bodyOf(p)}
	if s.Block == ground.InSpace && s.Body.Start < s.Body.End {
		s.Block = ground.InParagraph // indented further than we look ahead
	}
	if s.Block == ground.InSpace || s.Block == ground.InCode || s.Block == ground.InRule {
		return s
	}
	s.Markers = findMarkers(s.Raw, s.Body)
	s.Text = textOf(s)
	prose := plain(s.Text)
	r.place(&s, p, prose)
	switch {
	case s.Block == ground.InTableHead:
		r.table.setHeader(s)
	case r.isSourceList(s, p, prose):
		s.Block = ground.InSourceList
	case strings.ContainsFunc(prose, isAlnum):
		r.readWords(&s, p, prose)
	}
	return s
}

func bodyOf(p piece) ground.Span {
	stop := len(strings.TrimRightFunc(p.raw, isWhite))
	return ground.Span{Start: min(p.body, stop), End: stop}
}

// place settles the segment's block and depth, and closes the lead-ins that end before it.
func (r *reader) place(s *ground.Segment, p piece, prose string) {
	if p.startsLine {
		r.inList = s.Block == ground.InList || r.inList && s.Block == ground.InParagraph && p.line.indent > 0
	}
	switch {
	case s.Block == ground.InHeading:
		s.Depth = p.line.level
	case r.inList:
		s.Block, s.Depth = ground.InList, p.line.indent+1
	case s.Block == ground.InParagraph && p.underlined && p.startsLine:
		s.Block, s.Depth = ground.InHeading, 1
	case s.Block == ground.InParagraph && isBoldTitle(p, s.Text, prose) && !strings.HasSuffix(prose, ":"):
		s.Block, s.Depth = ground.InHeading, boldHeadingDepth
	}
	if s.Block != ground.InTableRow && s.Block != ground.InTableHead {
		r.table = table{}
	}
	if p.startsLine {
		r.leadIns = slices.DeleteFunc(r.leadIns, func(l leadIn) bool { return !l.covers(*s) })
		for i := range r.leadIns {
			r.leadIns[i].unfinished = false
		}
	}
}

func isBoldTitle(p piece, text, prose string) bool {
	return p.startsLine && p.endsLine && !p.next.empty && strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") &&
		strings.Count(text, "**") == 2 && !isStop(lastRune(prose)) && !hasAmount(prose) && !verbs.AnyIn(strings.ToLower(prose))
}

// isSourceList recognises "Sources:", the entries under it, and "[1]: https://…".
func (r *reader) isSourceList(s ground.Segment, p piece, prose string) bool {
	title, entry, hasColon := strings.Cut(prose, ":")
	titled := p.startsLine && len(title) < 20 && sourceListTitles[strings.ToLower(strings.ReplaceAll(title, " ", ""))]
	numbered := len(s.Markers) > 0 && s.Markers[0].Start == s.Body.Start
	if candidate := titled || r.inSources || p.startsLine && numbered || !p.startsLine && r.sourceLine; !candidate {
		r.sourceLine = false
		return false
	}
	lower := strings.ToLower(prose)
	linked := strings.Contains(lower, "://") || strings.Contains(lower, ".md") || strings.Contains(lower, ".pdf") || strings.Contains(lower, ".txt")
	citesAtEnd := len(s.Markers) > 0 && !numbered && isStop(lastRune(prose))
	asserts := verbs.AnyIn(lower) || hasAmount(prose) && !linked || citesAtEnd || numbered && s.Markers[0].Frame.End > s.Markers[0].End+2
	switch {
	case titled:
		r.sourceLine = !asserts && (hasColon || s.Block != ground.InList)
		r.inSources = r.sourceLine && strings.TrimSpace(entry) == ""
	case !p.startsLine:
		r.sourceLine = r.sourceLine && !asserts
	case r.inSources:
		r.inSources = numbered || linked || s.Block == ground.InList
		r.sourceLine = r.inSources && !asserts
	default:
		r.sourceLine = !asserts && linked
	}
	return r.sourceLine
}

// readWords classifies a sentence, heading or row.
func (r *reader) readWords(s *ground.Segment, p piece, prose string) {
	cited := len(s.Markers) > 0
	statement := withoutOpening(prose)
	if slices.ContainsFunc(s.Markers, func(m ground.Marker) bool { return m.Prose }) {
		raw, body := s.Without(everySource)
		statement = withoutOpening(plain(raw[body.Start:body.End]))
	}
	quoted, quotes := r.followQuotation(*s, p, prose), false
	switch {
	case s.Block == ground.InTableRow:
		s.Kind, statement = ground.Factual, r.table.statement(s.Text)
	case s.Block == ground.InHeading:
		if cited && !namesOnlySources(*s) {
			s.Kind = ground.Factual
		}
	case quoted:
		s.Kind = ground.Factual
	default:
		r.readSentence(s, p, prose)
		if quotes = s.Kind != ground.Admission && introducesQuotation(p, prose); quotes {
			s.LeadIn = true
			if onlyIntroduces(prose) {
				s.Kind = ground.Framing // its words are checked with the quotation
			}
		}
	}
	if s.Kind == ground.Factual {
		r.state(s, statement, quoted, p.line.quoted)
	}
	if s.LeadIn || s.Block == ground.InHeading && cited {
		r.leadIns = append(r.leadIns[:min(len(r.leadIns), maxLeadIns-1)], newLeadIn(*s, statement, quotes))
	}
}

// state gives a claim its statement, and the citations that it inherits.
func (r *reader) state(s *ground.Segment, statement string, quoted, inBlockQuote bool) {
	if !quoted && !inBlockQuote {
		statement, s.Admits = withoutAdmission(statement)
	}
	s.Statement = r.withLeadIns(r.quote(statement, quoted && inBlockQuote))
	if len(s.Markers) == 0 {
		s.Markers = r.inherited(s.Body.End)
	}
}

func (r *reader) readSentence(s *ground.Segment, p piece, prose string) {
	cited := len(s.Markers) > 0
	nested := p.next.block == ground.InList && (!r.inList || p.next.indent > p.line.indent)
	label := r.inList && nested && isBoldTitle(p, s.Text, prose)
	s.LeadIn = p.endsLine && !p.next.empty && (label || strings.HasSuffix(prose, ":") || strings.HasSuffix(prose, "："))
	text := normalise(prose)
	if cited && s.Block != ground.InQuote && !opensWithQuote(prose) && disputes.AnyIn(text) && onlyDisagrees(prose) {
		return
	}
	if cited && !s.LeadIn && !mayAdmit(*s, prose, text) {
		s.Kind = ground.Factual
		return
	}
	kind, announces := classify(prose)
	switch {
	case kind == ground.Admission && (!cited || mayAdmit(*s, prose, text)):
		s.Kind = kind
	case cited && s.LeadIn && namesOnlySources(*s):
	case cited:
		s.Kind = ground.Factual
	case kind == ground.Framing:
		s.LeadIn = s.LeadIn || announces
	case !s.LeadIn || hasAmount(prose):
		s.Kind = ground.Factual
	case nested || p.next.block == ground.InTableRow || p.next.block == ground.InCode:
		// What follows is checked with the lead-in's words, or is code.
	case standsAlone(prose):
		s.Kind = ground.Factual
	}
}

// silences are what a cited admission must speak of: "The documents do not include a photo [1]" is a claim.
var silences = words.List("mention mentions mentioned say says specify specified state information details address discuss find answer silent sources passages context")

// mayAdmit reports whether a cited sentence, normalised as text, could be an admission. A quotation is the source's own words.
func mayAdmit(s ground.Segment, prose, text string) bool {
	quoted := s.Block == ground.InQuote || opensWithQuote(prose)
	return !quoted && denials.AnyIn(text) && (s.Markers[0].Prose || silences.AnyIn(text)) && !coverage.MatchString(text)
}

// standsAlone reports a lead-in that states something even without what follows.
func standsAlone(leadIn string) bool {
	lower := normalise(withoutOpening(leadIn))
	if isEmptyLeadIn(lower) || isUnfinished(lower) || strings.HasPrefix(lower, "here ") && !hasDetail(lower) {
		return false
	}
	return hasDetail(lower) || verbs.AnyIn(lower)
}

// namesOnlySources reports a label such as "Passage 1:" or "According to [2]:".
func namesOnlySources(s ground.Segment) bool {
	var rest strings.Builder
	from := s.Body.Start
	for _, marker := range s.Markers {
		rest.WriteString(s.Raw[from:marker.Start])
		from = marker.End
	}
	return isEmptyLeadIn(rest.String() + s.Raw[from:s.Body.End])
}
