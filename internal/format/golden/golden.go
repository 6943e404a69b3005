// Package golden compares a screen with one that is stored in a file, and says how they differ (diff.go).
//
// A file whose name ends in .marked has the marked format and the cursor, and any other has plain text.
// Two screens are the same if they look the same, apart from what is masked; see [Comparison.Key].
package golden

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
)

// Masks say what does not count when screens are compared.
type Masks struct {
	// Text matches text that may change. Each match counts as one placeholder.
	Text []*regexp.Regexp
	// Cells selects, by row and column only, cells that count as blank.
	Cells []screen.Selector
}

// A Comparison says what counts in a screen.
type Comparison struct {
	HasStyles, HasCursor bool
	Masks
	// Where, if set, picks the only cells that count.
	Where *screen.Selector
	// Size is that of the screen, from whose last row a selector may count.
	Size screen.Size
}

// For returns the comparison with the file of that name.
func For(name string, masks Masks, where *screen.Selector, size screen.Size) Comparison {
	hasStyles := strings.EqualFold(filepath.Ext(name), ".marked")
	return Comparison{HasStyles: hasStyles, HasCursor: hasStyles, Masks: masks, Where: where, Size: size}
}

// Text returns a screen as its file would have it.
func (c Comparison) Text(shown screen.Screen) string {
	if c.Where != nil || len(c.Cells) > 0 {
		shown.Lines = slices.Clone(shown.Lines)
		for row, line := range shown.Lines {
			shown.Lines[row] = c.blanked(line, row, true)
		}
	}
	if !c.HasStyles {
		return render.Text(shown)
	}
	text, _ := render.Document(nil, shown, render.Options{Format: "marked"}) // this format never fails
	switch {
	case !c.countsCursor(shown.Cursor):
		return string(text)
	case !shown.Cursor.Visible:
		return string(text) + "«cursor|hidden»\n"
	}
	return fmt.Sprintf("%s«cursor|%d,%d»\n", text, shown.Cursor.Row, shown.Cursor.Col)
}

// blanked returns a row with a blank for each cell that does not count. If the row has no styles, a Where that names a style is skipped.
func (c Comparison) blanked(line screen.Line, row int, hasStyles bool) screen.Line {
	usesWhere := c.Where != nil && (hasStyles || !c.Where.HasStyles())
	if !usesWhere && len(c.Cells) == 0 {
		return line
	}
	var where screen.Selector // the zero value picks every cell
	if usesWhere {
		where = c.Where.On(c.Size)
	}
	masks := make([]screen.Selector, len(c.Cells))
	for i, mask := range c.Cells {
		masks[i] = mask.On(c.Size)
	}
	var built screen.Builder
	for cell := range line.Cells() {
		picks := func(s screen.Selector) bool { return s.Picks(cell, row) }
		if !picks(where) || slices.ContainsFunc(masks, picks) {
			cell.Text, cell.Style = strings.Repeat(" ", cell.Width), screen.Style{}
		}
		built.Add(cell.Text, cell.Style)
	}
	return built.Line()
}

var cursorLine = regexp.MustCompile(`(?:\A|\n)«cursor\|(hidden|(\d{1,4}),(\d{1,4}))»\s*\z`)

// split separates the rows of a text from its last line about the cursor. cursor is nil without such a line.
func (c Comparison) split(text string) (rows string, cursor *screen.Cursor) {
	start := strings.LastIndex(text, "«cursor|")
	if start < 0 || !c.HasStyles {
		return text, nil
	}
	found := cursorLine.FindStringSubmatch(text[max(start-1, 0):])
	if found == nil {
		return text, nil
	}
	cursor = &screen.Cursor{Visible: found[1] != "hidden"}
	cursor.Row, _ = strconv.Atoi(found[2]) // a hidden cursor has no place
	cursor.Col, _ = strconv.Atoi(found[3])
	return text[:start], cursor
}

// StoresCursor reports whether a text has a line about the cursor.
func (c Comparison) StoresCursor(text string) bool {
	_, cursor := c.split(text)
	return cursor != nil
}

// Decode returns the text of a file, as an editor or git may have saved it, with the line ends that Text has.
func (c Comparison) Decode(content []byte) (string, error) {
	decoded, _ := io.ReadAll(textenc.Decode(bytes.NewReader(content))) // a bytes.Reader does not fail
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	rows, _ := c.split(text)
	if strings.Count(rows, "\n") > screen.MaxRows+1 {
		return "", fmt.Errorf("the file has more than %d lines, which is the limit for a screen", screen.MaxRows)
	}
	const mostBytesPerCell = 128
	for i, line := range strings.Split(rows, "\n") {
		if at := strings.IndexFunc(line, unicode.IsControl); at >= 0 {
			return "", fmt.Errorf("line %d has the character %q, which cannot appear on a screen", i+1, []rune(line[at:min(at+4, len(line))])[0])
		}
		parsed, err := c.parse(line[:min(len(line), screen.MaxCols*mostBytesPerCell)])
		isTooWide := err == nil && screen.Width(strings.TrimRight(parsed.Text, " ")) > screen.MaxCols
		if isTooWide || len(line) > screen.MaxCols*mostBytesPerCell {
			err = fmt.Errorf("the line has more than %d columns, which is the limit for a screen", screen.MaxCols)
		}
		if err != nil {
			return "", fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return text, nil
}

func (c Comparison) parse(line string) (screen.Line, error) {
	if !c.HasStyles {
		return screen.Line{Text: line}, nil
	}
	return render.ParseMarked(line)
}

// A row is one line of a text, with what Masks.Text matches in it.
type row struct {
	screen.Line
	isIgnored []bool // for each byte
}

// rowsOf parses the rows of a text from Text or Decode.
func (c Comparison) rowsOf(text string) (rows []row) {
	var plain []byte
	for line := range strings.SplitSeq(text, "\n") {
		parsed, _ := c.parse(line) // it has been checked
		parsed = c.blanked(parsed, len(rows), c.HasStyles)
		rows = append(rows, row{Line: parsed})
		plain = append(append(plain, parsed.Text...), '\n')
	}
	isIgnored := make([]bool, len(plain))
	for _, re := range c.Masks.Text {
		for _, span := range re.FindAllIndex(plain, -1) {
			for i := span[0]; i < span[1]; i++ {
				isIgnored[i] = true
			}
		}
	}
	for i := range rows {
		rows[i].isIgnored, isIgnored = isIgnored[:len(rows[i].Text)], isIgnored[len(rows[i].Text)+1:]
	}
	return rows
}

// placeholder stands for ignored text. No screen has this character.
const placeholder = "\x01"

// key returns the tokens of a row as one string, without the unstyled spaces at its end.
func (r row) key() string {
	var key strings.Builder
	var current screen.Style
	for _, token := range append(r.tokens(), screen.Span{}) { // the last token closes a style, so styled spaces stay
		if token.Style != current {
			key.WriteString("\x00" + token.Style.Name() + "\x00")
			current = token.Style
		}
		key.WriteString(token.Text)
	}
	return strings.TrimRight(key.String(), " ")
}

// Key returns what must be equal for two texts, from Text or Decode, to be the same screen.
func (c Comparison) Key(text string) string {
	body, cursor := c.split(text)
	rows := c.rowsOf(body)
	var key strings.Builder
	for _, r := range rows {
		key.WriteString(r.key() + "\n")
	}
	return strings.TrimRight(key.String(), "\n") + c.cursorKey(rows, cursor)
}

// SelectsNothing reports whether the selectors leave nothing visible in a text, so that a blank screen would match it.
func (c Comparison) SelectsNothing(text string) bool {
	c.HasCursor = false
	return (c.Where != nil || len(c.Cells) > 0) && c.Key(text) == ""
}

// HasTextOutsideRegion reports whether a text has visible cells that Where does not select.
func (c Comparison) HasTextOutsideRegion(text string) bool {
	whole := c
	whole.Where = nil
	return whole.Key(text) != c.Key(text)
}

// countsCursor reports whether the cursor is compared. With Where, it must be visible inside those rows and columns.
func (c Comparison) countsCursor(cursor screen.Cursor) bool {
	return c.HasCursor && (c.Where == nil || cursor.Visible && c.picksCursor(*c.Where, cursor))
}

func (c Comparison) picksCursor(s screen.Selector, cursor screen.Cursor) bool {
	return !s.HasStyles() && s.On(c.Size).Picks(screen.Span{Col: cursor.Col, Width: 1}, cursor.Row)
}

// cursorKey counts ignored text before the cursor as one column, because its width may change.
func (c Comparison) cursorKey(rows []row, cursor *screen.Cursor) string {
	switch {
	case cursor == nil || !c.countsCursor(*cursor):
		return ""
	case !cursor.Visible:
		return "\nhidden"
	}
	if slices.ContainsFunc(c.Cells, func(s screen.Selector) bool { return c.picksCursor(s, *cursor) }) {
		return fmt.Sprintf("\n%d, masked", cursor.Row)
	}
	col, isInsideMatch := cursor.Col, false
	if cursor.Row < len(rows) {
		for _, t := range rows[cursor.Row].tokens() {
			if t.Text == placeholder && t.Col < cursor.Col {
				col -= min(t.Width, cursor.Col-t.Col) - 1
				isInsideMatch = cursor.Col < t.Col+t.Width
			}
		}
	}
	return fmt.Sprintf("\n%d,%d,%t", cursor.Row, col, isInsideMatch)
}

// tokens returns the cells of a row as they count, with one placeholder for each ignored text.
func (r row) tokens() (tokens []screen.Span) {
	at := 0
	for cell := range r.Cells() {
		isIgnored, continues := r.isIgnored[at], at > 0 && r.isIgnored[at-1]
		at += len(cell.Text)
		switch {
		case isIgnored && continues && len(tokens) > 0:
			tokens[len(tokens)-1].Width += cell.Width
			continue
		case isIgnored:
			cell.Text, cell.Style = placeholder, screen.Style{}
		case cell.Text == " ":
			cell.Style = cell.Style.OnSpace()
		}
		tokens = append(tokens, cell)
	}
	return tokens
}
