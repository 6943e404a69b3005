package golden

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"

	"terminal-capture/internal/vt/screen"
)

// Diff says where the file of that name and content first differs from a screen's text. A unified diff follows,
// which makes the file hold that text. A line that differs only in what is masked stays as it is, so that only the cause shows.
func (c Comparison) Diff(name string, content []byte, shown string) string {
	stored, _ := c.Decode(content) // it has been checked
	rawLines := strings.SplitAfter(string(content), "\n")
	isUTF8 := len(rawLines) == strings.Count(stored, "\n")+1 && !bytes.Contains(content, []byte{0})
	if !isUTF8 { // patch cannot read it, but a person can still read the diff
		content = []byte(stored)
		rawLines = strings.SplitAfter(stored, "\n")
	}
	lineEnd := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	storedBody, storedCursor := c.split(stored)
	shownBody, shownCursor := c.split(shown)
	storedRows, shownRows := c.rowsOf(storedBody), c.rowsOf(shownBody)
	var wanted strings.Builder
	shownLines := slices.Collect(strings.Lines(shown))
	for i, line := range shownLines {
		isSame := i < strings.Count(shownBody, "\n") && i < len(storedRows) && storedRows[i].key() == shownRows[i].key()
		isRow := storedCursor == nil || i < len(storedRows)-1
		if isSame && isRow && (strings.HasSuffix(rawLines[i], "\n") || i == len(shownLines)-1) {
			wanted.WriteString(rawLines[i])
		} else {
			wanted.WriteString(strings.TrimSuffix(line, "\n") + lineEnd)
		}
	}
	_, unified, _ := strings.Cut(string(diff.Diff(quoted(name), content, quoted(name), []byte(wanted.String()))), "\n")
	first := firstDifference(storedRows, shownRows)
	if first == "" && c.cursorKey(storedRows, storedCursor) != c.cursorKey(shownRows, shownCursor) {
		first = fmt.Sprintf("the cursor differs: the file has it %s, and the screen %s\n", describeCursor(storedCursor), describeCursor(shownCursor))
	}
	return first + unified
}

// firstDifference describes the first cell that differs, or returns "".
func firstDifference(stored, shown []row) string {
	blank := screen.Span{Text: " ", Width: 1}
	for y := range max(len(stored), len(shown)) {
		want, got := at(stored, y, row{}).tokens(), at(shown, y, row{}).tokens()
		for x := range max(len(want), len(got)) {
			a, b := at(want, x, blank), at(got, x, blank)
			if a.Text == b.Text && a.Style == b.Style {
				continue
			}
			return fmt.Sprintf("counting from 0, the first difference is at row %d, column %d: the file has %s, and the screen has %s\n",
				y, cmp.Or(b.Col, a.Col), describeCell(a, a.Style != b.Style), describeCell(b, a.Style != b.Style))
		}
	}
	return ""
}

// at returns an item of a list, or fallback beyond its end.
func at[Item row | screen.Span](items []Item, i int, fallback Item) Item {
	if i < len(items) {
		return items[i]
	}
	return fallback
}

func describeCell(cell screen.Span, withStyle bool) string {
	switch {
	case cell.Text == placeholder:
		return "ignored text"
	case withStyle:
		return fmt.Sprintf("%q (%s)", cell.Text, cmp.Or(cell.Style.Name(), "plain"))
	}
	return fmt.Sprintf("%q", cell.Text)
}

func describeCursor(cursor *screen.Cursor) string {
	if cursor == nil || !cursor.Visible {
		return "hidden"
	}
	return fmt.Sprintf("at row %d, column %d", cursor.Row, cursor.Col)
}

// quoted returns a file's name as patch reads it.
func quoted(name string) string {
	if strings.ContainsAny(name, " \"\\") || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Sprintf("%q", name)
	}
	return name
}
