package screen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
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

// An interval includes both its ends. A negative end counts from the bottom of the screen, until On resolves it.
type interval struct{ first, last int }

func (i *interval) has(n int) bool { return n >= 0 && i.first <= n && n <= i.last }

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
		term.rows, err = parseInterval(value, true)
	case "col":
		term.cols, err = parseInterval(value, false)
	case "fg", "bg":
		term.style, err = parseStyleWord(word)
	default:
		if term.style, err = parseStyleWord(word); err != nil {
			err = fmt.Errorf("%w, nor row=N or col=N-M; ! may come before any", err)
		}
	}
	return term, err
}

var intervalForm = regexp.MustCompile(`^(-?\d{1,9})(?:-(-?\d{1,9}))?$`)

func parseInterval(text string, isOfRows bool) (*interval, error) {
	var i interval
	found := intervalForm.FindStringSubmatch(text)
	if found != nil {
		i.first, _ = strconv.Atoi(found[1]) // the form has only numbers that fit
		i.last, _ = strconv.Atoi(cmp.Or(found[2], found[1]))
	}
	isReversed := i.first > i.last && (i.first < 0) == (i.last < 0)
	if found == nil || isReversed || !isOfRows && min(i.first, i.last) < 0 {
		return nil, fmt.Errorf("%q is not a row or column from 0, such as 3, or a range, such as 2-5; row=-1 is the last row", text)
	}
	return &i, nil
}

// On returns the selector for a screen of that size, with every row counted from the top.
func (s Selector) On(size Size) Selector {
	fromTop := func(row int) int {
		if row < 0 {
			return row + size.Rows
		}
		return row
	}
	terms := slices.Clone(s.terms)
	for i, term := range terms {
		if term.rows != nil {
			terms[i].rows = &interval{first: fromTop(term.rows.first), last: fromTop(term.rows.last)}
		}
	}
	return Selector{terms: terms}
}

// Check fails if the selector's rows or columns lie wholly off a screen of that size.
func (s Selector) Check(size Size) error {
	rows, cols := interval{last: size.Rows - 1}, interval{last: size.Cols - 1}
	for _, term := range s.On(size).terms {
		switch {
		case term.isNegated:
		case term.rows != nil:
			rows = interval{first: max(rows.first, term.rows.first), last: min(rows.last, term.rows.last)}
		case term.cols != nil:
			cols = interval{first: max(cols.first, term.cols.first), last: min(cols.last, term.cols.last)}
		}
	}
	if rows.first > rows.last || cols.first > cols.last {
		return fmt.Errorf("the selector picks no cell of the screen, which has %d rows and %d columns", size.Rows, size.Cols)
	}
	return nil
}

// HasStyles reports whether the selector names a style.
func (s Selector) HasStyles() bool {
	return slices.ContainsFunc(s.terms, func(term selectorTerm) bool { return term.rows == nil && term.cols == nil })
}

// Picks reports whether a cell of that row is selected.
func (s Selector) Picks(cell Span, row int) bool {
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
// A selector of rows alone keeps the indentation.
func (s Selector) Select(line Line, row int) (part Line, firstCol int) {
	var built Builder
	length := 0 // up to the last selected character
	keepsIndent := !slices.ContainsFunc(s.terms, func(term selectorTerm) bool { return term.rows == nil })
	for cell := range line.Cells() {
		isSelected := s.Picks(cell, row)
		isCharacter := isSelected && cell.Text != " "
		isIndent := keepsIndent && isSelected
		if length == 0 && !isCharacter && !isIndent {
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
