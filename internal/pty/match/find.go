package match

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A Place is a cell of the screen, counted from 0.
type Place struct {
	Row int `json:"row"`
	Col int `json:"col"`
}

// ScrolledOff is the row of a match that starts above the screen.
const ScrolledOff = screen.AboveScreen

// A Match is one occurrence of a pattern.
type Match struct {
	// Printed is how many characters the program had printed when a wait found the match.
	Printed int
	// Text is what matched. It has tabs, or the spaces at the end of a line, only if it would not match without them.
	Text string
	// Groups has the text of each group of a regular expression, or "" for a group that did not match.
	Groups []string
	// Line is the number of the line in which the match starts.
	Line int
	// LineText is all of that line.
	LineText string
	// Place is the cell at which the match starts.
	Place
	// Styles are the styles of Text, in order, or nil if all of Text is plain.
	Styles []screen.Style

	start, end position
	before     string // LineText up to the start of the match
	written    bool   // part of the match has been printed since the checkpoint
	isSelected bool   // the match is in the cells that a selector has picked
	mayChange  bool   // more text in the cursor's line could lengthen or undo the match
}

// LastLine returns the number of the line in which the match ends.
func (m Match) LastLine() int { return m.Line + strings.Count(m.Text, "\n") }

// End returns the offset of the match's end, from the start of its first line as drawn.
func (m Match) End() int {
	if m.end.index == m.start.index {
		return m.end.offset
	}
	return m.start.offset + len(m.Text)
}

// Overlaps reports whether two matches in one frame start in the same line, and have text in common.
func (m Match) Overlaps(other Match) bool {
	return m.Line == other.Line && m.start.offset < other.End() && other.start.offset < m.End()
}

// Find returns up to limit matches, or all if limit is negative. It searches the text as drawn, and also the text
// with the tabs and trailing spaces that the program printed.
func (p Pattern) Find(in Page, limit int) []Match {
	if len(in.lines) == 0 { // the checkpoint's page before any input; not even `^` matches there
		return nil
	}
	if p.where != nil {
		in = in.selected(*p.where)
	}
	matches := p.findIn(in, asDrawn, limit)
	for _, r := range p.needs.otherReadings(in) {
		matches = merge(matches, p.findIn(in, r, limit))
	}
	if limit >= 0 {
		matches = matches[:min(limit, len(matches))]
	}
	in.place(matches)
	return matches
}

// merge adds to matches each of others that overlaps no element of matches. Both lists are in order, and so is the result.
func merge(matches, others []Match) []Match {
	if len(others) == 0 {
		return matches
	}
	merged := make([]Match, 0, len(matches)+len(others))
	for _, other := range others {
		for len(matches) > 0 && matches[0].precedes(other) {
			merged = append(merged, matches[0])
			matches = matches[1:]
		}
		if len(matches) == 0 || other.precedes(matches[0]) {
			merged = append(merged, other)
		}
	}
	return append(merged, matches...)
}

func (m Match) precedes(other Match) bool {
	return m.start != other.start && m.end.compare(other.start) <= 0
}

func (p Pattern) findIn(in Page, r reading, limit int) []Match {
	read := pageReader{drawn: in, reading: r, hasPlainSpaces: p.re == nil}
	read.rewrite()
	matches := p.findRead(&read, limit)
	if len(matches) == 0 && p.re != nil && in.cursorGap > 0 && r != asPrinted {
		// The cursor's line has not ended, but `>>> $` should find the prompt ">>> █".
		read.setText(in.cursorLine, read.lines[in.cursorLine].text+strings.Repeat(" ", in.cursorGap))
		return p.findRead(&read, limit)
	}
	return matches
}

func (p Pattern) findRead(read *pageReader, limit int) []Match {
	in := read.drawn
	text := Page{lines: read.lines}.Text()
	spans := p.spans(text, limit)
	matches := make([]Match, len(spans))
	read.index, read.lineStart = 0, 0
	for i, s := range spans {
		m := &matches[i]
		m.Text = text[s.start:s.end]
		m.Groups = s.groups
		m.start = read.seek(s.start)
		m.Line = in.first + read.index
		m.LineText = read.lines[read.index].text
		m.before = m.LineText[:s.start-read.lineStart]
		m.end = read.seek(s.end)
		m.Styles = in.styles(m.start, m.end)
		m.written = in.isWritten(m.start, m.end)
		m.mayChange = p.mayChange(in, m.end)
		m.isSelected = p.where != nil
	}
	return matches
}

// mayChange reports whether a match that ends at a position depends on what is printed next in the cursor's line.
func (p Pattern) mayChange(in Page, end position) bool {
	endOfText := position{index: in.cursorLine, offset: len(in.lines[in.cursorLine].text)}
	if end.index != endOfText.index || end.offset < endOfText.offset {
		return false
	}
	lacksItsSpaces := p.spaces != "" && in.cursorGap == 0 // "id " in "id█", which may become "idle"
	return p.re != nil || lacksItsSpaces
}

// A pageReader has the lines of a page in one reading, and maps offsets in that reading back to the drawn text.
type pageReader struct {
	drawn          Page
	reading        reading
	hasPlainSpaces bool // each no-break space is read as a space

	lines  []line
	isCopy bool // lines is a copy, not the page's own slice

	// These fields describe the line that seek has reached.
	index     int
	lineStart int
	shiftsOf  int // the index, plus one, of the line that the shifts below belong to
	forTabs   shifts
	forSpaces shifts
}

// rewrite sets r.lines to the page's lines in r.reading.
func (r *pageReader) rewrite() {
	r.lines = r.drawn.lines
	if r.reading == asDrawn && !r.hasPlainSpaces {
		return
	}
	for i, l := range r.drawn.lines {
		text := l.read(r.reading, nil)
		if r.hasPlainSpaces && strings.Contains(text, noBreakSpace) {
			text = plainSpaces(text)
		}
		if text != l.text {
			r.setText(i, text)
		}
	}
}

func (r *pageReader) setText(index int, text string) {
	if !r.isCopy {
		r.lines = slices.Clone(r.lines)
		r.isCopy = true
	}
	r.lines[index].text = text
}

// seek returns the position for an offset in the joined lines. Offsets must come in order.
func (r *pageReader) seek(offset int) position {
	for r.index+1 < len(r.lines) && offset >= r.lineStart+r.lines[r.index].length() {
		r.lineStart += r.lines[r.index].length()
		r.index++
	}
	offset -= r.lineStart
	if r.isCopy {
		r.loadShifts()
		offset = r.forTabs.drawn(r.forSpaces.drawn(offset))
	}
	return position{index: r.index, offset: offset}
}

func (r *pageReader) loadShifts() {
	if r.shiftsOf == r.index+1 {
		return
	}
	r.shiftsOf = r.index + 1
	r.forTabs = r.forTabs[:0]
	text := r.drawn.lines[r.index].read(r.reading, &r.forTabs)
	if r.hasPlainSpaces {
		r.forSpaces = plainShifts(text)
	}
}
