package screen

import (
	"fmt"
	"strconv"
	"strings"
)

// AboveScreen is the row of a line that has scrolled off.
const AboveScreen = -1

// A Selector picks cells by their style and their place, such as "reverse,row=2-5,!fg=1". A cell must meet every term.
type Selector struct{ terms []selectorTerm }

type selectorTerm struct {
	isNegated bool
	// It has one of these.
	style      Style
	rows, cols *interval
}

// An interval includes both its ends.
type interval struct{ first, last int }

func (i *interval) has(n int) bool { return i.first <= n && n <= i.last }

// UnmarshalText reads a selector.
func (s *Selector) UnmarshalText(text []byte) error {
	s.terms = nil
	for word := range strings.SplitSeq(string(text), ",") {
		term, err := parseTerm(strings.TrimSpace(word))
		if err != nil {
			return err
		}
		s.terms = append(s.terms, term)
	}
	return nil
}

func parseTerm(word string) (term selectorTerm, err error) {
	word, term.isNegated = strings.CutPrefix(word, "!")
	switch key, value, _ := strings.Cut(word, "="); key {
	case "row":
		term.rows, err = parseInterval(value)
	case "col":
		term.cols, err = parseInterval(value)
	case "fg", "bg":
		term.style, err = parseStyleWord(word)
	default:
		if term.style, err = parseStyleWord(word); err != nil {
			err = fmt.Errorf("%w, nor row=N or col=N-M; ! may come before any", err)
		}
	}
	return term, err
}

func parseInterval(text string) (*interval, error) {
	firstText, lastText, hasLast := strings.Cut(text, "-")
	if !hasLast {
		lastText = firstText
	}
	first, firstErr := strconv.ParseUint(firstText, 10, 31)
	last, lastErr := strconv.ParseUint(lastText, 10, 31)
	if firstErr != nil || lastErr != nil || first > last {
		return nil, fmt.Errorf("%q is not a row or column from 0, such as 3, or a range, such as 2-5", text)
	}
	return &interval{first: int(first), last: int(last)}, nil
}

// meets reports whether a cell of that row is selected.
func (s Selector) meets(cell Span, row int) bool {
	for _, term := range s.terms {
		if term.holds(cell, row) == term.isNegated {
			return false
		}
	}
	return true
}

func (t selectorTerm) holds(cell Span, row int) bool {
	switch {
	case t.rows != nil:
		return t.rows.has(row)
	case t.cols != nil:
		return t.cols.has(cell.Col)
	case t.style.FG != 0:
		return cell.Style.FG == t.style.FG
	case t.style.BG != 0:
		return cell.Style.BG == t.style.BG
	}
	return cell.Style.Has(t.style.Attrs)
}

// Select returns a row from its first selected character to its last, and the column
// of the first. Whatever is not selected between them is blank, and keeps its width.
func (s Selector) Select(line Line, row int) (part Line, firstCol int) {
	var built Builder
	length := 0 // up to the last selected character
	for cell := range line.Cells() {
		isSelected := s.meets(cell, row)
		isCharacter := isSelected && cell.Text != " "
		if length == 0 && !isCharacter {
			firstCol = cell.Col + cell.Width
			continue
		}
		if !isSelected {
			built.Add(strings.Repeat(" ", cell.Width), Style{})
			continue
		}
		built.Add(cell.Text, cell.Style)
		if isCharacter {
			length = built.Len()
		}
	}
	return built.Line().Slice(0, length), firstCol
}
