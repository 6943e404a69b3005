package match

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A View is the terminal at one moment.
type View struct {
	screen.Screen
	// Unwritten has, for each row, how many columns from the left have had nothing
	// printed in them since the mark. If it is nil, everything counts as written.
	Unwritten []int
}

func (v View) unwritten(y int) int {
	if v.Unwritten == nil {
		return 0
	}
	return v.Unwritten[y]
}

// notAtEnd is the gap of a cursor that is hidden, or inside its line's text.
const notAtEnd = -1

// cursorGap returns the number of blank columns between the end of the cursor's line and the cursor:
//
//	--More--█     0
//	>>> █         1
//	>>> 6█7       notAtEnd
func (v View) cursorGap() int {
	row := v.Lines[v.Cursor.Row]
	if !v.Cursor.Visible || row.Wrapped {
		return notAtEnd
	}
	gap := v.Cursor.Col - screen.Width(row.Trimmed())
	if gap < 0 {
		return notAtEnd
	}
	return gap
}

// A Page is a stretch of numbered lines that ends with the screen.
type Page struct {
	first int // the number of lines[0]
	lines []line

	cursorLine int // an index in lines
	cursorGap  int // as View.cursorGap returns it
}

func (p *Page) dropBlanksBelowCursor() {
	for len(p.lines) > p.cursorLine+1 && p.lines[len(p.lines)-1].text == "" {
		p.lines = p.lines[:len(p.lines)-1]
	}
}

// Text returns the lines, with a newline between each two.
func (p Page) Text() string {
	var text strings.Builder
	for i, l := range p.lines {
		text.WriteString(l.text)
		if !l.continues && i+1 < len(p.lines) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Cursor returns the number of the cursor's line, and that line with the blanks
// up to the cursor. atEnd reports whether the cursor shows, after all the text.
func (p Page) Cursor() (number int, text string, atEnd bool) {
	if len(p.lines) == 0 {
		return p.first, "", false
	}
	number = p.first + p.cursorLine
	text = p.lines[p.cursorLine].text
	if p.cursorGap == notAtEnd {
		return number, text, false
	}
	return number, text + strings.Repeat(" ", p.cursorGap), true
}

// Each passes each line to take.
func (p Page) Each(take func(Line)) {
	for i, l := range p.lines {
		take(l.numbered(p.first + i))
	}
}

// line returns the text of the line with a number, or "" if it is not on the page.
func (p Page) line(number int) string {
	if index := number - p.first; index >= 0 && index < len(p.lines) {
		return p.lines[index].text
	}
	return ""
}

func (p Page) hasLine(text string) bool {
	return slices.ContainsFunc(p.lines, func(l line) bool { return l.text == text })
}

// isWritten reports whether any of a span has been printed since the mark. Its
// offsets count from the start of lines[index], and it may run on into later lines.
func (p Page) isWritten(index, start, end int) bool {
	end = max(end, start+1) // an empty span goes by the character after it
	for _, l := range p.lines[index:] {
		if l.writtenFrom < min(end, len(l.text)) {
			return true
		}
		end -= l.length()
		if end <= 0 {
			break
		}
	}
	return false
}

// withCursorGap returns a copy in which the cursor's line has its blanks up to the cursor.
func (p Page) withCursorGap() Page {
	p.lines = slices.Clone(p.lines)
	p.lines[p.cursorLine].text += strings.Repeat(" ", p.cursorGap)
	return p
}

const noBreakSpace = "\u00a0"

func plainSpaces(text string) string { return strings.ReplaceAll(text, noBreakSpace, " ") }

// withPlainSpaces returns a copy that has a space for each no-break space.
func (p Page) withPlainSpaces() Page {
	if !slices.ContainsFunc(p.lines, func(l line) bool { return strings.Contains(l.text, noBreakSpace) }) {
		return p
	}
	p.lines = slices.Clone(p.lines)
	for i, l := range p.lines {
		if l.isWritten() {
			p.lines[i].writtenFrom = len(plainSpaces(l.text[:l.writtenFrom]))
		}
		p.lines[i].text = plainSpaces(l.text)
	}
	return p
}
