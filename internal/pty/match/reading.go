package match

import (
	"sort"
	"strings"
)

// A reading is one way to turn a line into text. A pattern may match in any reading. For "a\tb  ":
//
//	asDrawn      "a       b"
//	withTabs     "a\tb"
//	asPrinted    "a\tb  "
type reading uint8

const (
	asDrawn reading = iota
	withTabs
	asPrinted
)

// A shift maps an offset in a reading to the offset in the drawn text. The two texts then agree until the next shift.
type shift struct{ read, drawn int }

// shifts are those of one line, in order.
type shifts []shift

// drawn converts an offset in the reading to an offset in the drawn text.
func (s shifts) drawn(offset int) int {
	next := sort.Search(len(s), func(i int) bool { return s[i].read > offset })
	if next == 0 {
		return offset
	}
	return s[next-1].drawn + offset - s[next-1].read
}

// read returns the line's text in a reading. It appends the shifts to moved, unless moved is nil.
func (l line) read(r reading, moved *shifts) string {
	if r == asDrawn || l.cells == nil {
		return l.text
	}
	drawn := l.text
	if r == asPrinted {
		drawn += strings.Repeat(" ", l.end()-len(l.text))
	}
	if len(l.cells.tabs) == 0 {
		return drawn
	}
	var text strings.Builder
	text.Grow(len(drawn))
	done := 0
	for _, tab := range l.cells.tabs {
		if tab.Col < done || tab.End() > len(drawn) {
			continue
		}
		text.WriteString(drawn[done:tab.Col])
		text.WriteByte('\t')
		done = tab.End()
		if moved != nil {
			*moved = append(*moved, shift{read: text.Len(), drawn: done})
		}
	}
	text.WriteString(drawn[done:])
	return text.String()
}

const noBreakSpace = "\u00a0"

func plainSpaces(text string) string { return strings.ReplaceAll(text, noBreakSpace, " ") }

// plainShifts returns the shifts that plainSpaces makes in a text.
func plainShifts(text string) (moved shifts) {
	var at shift
	for {
		i := strings.Index(text[at.drawn:], noBreakSpace)
		if i < 0 {
			return moved
		}
		at.read += i + len(" ")
		at.drawn += i + len(noBreakSpace)
		moved = append(moved, at)
	}
}
