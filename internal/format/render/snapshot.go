package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// separator ends a cluster and does nothing else: it selects ASCII, which is in use.
const separator = "\x1b(B"

// IsSnapshot reports whether a record starts as a snapshot does.
func IsSnapshot(record []byte) bool { return bytes.HasPrefix(record, []byte("\x1b[8;")) }

// Snapshot appends terminal output that repaints s, with scrollback above it,
// whatever was there before. It holds no NUL. docs/formats.md describes it.
func Snapshot(out []byte, scrollback []screen.Line, s screen.Screen) []byte {
	out = fmt.Appendf(out, "\x1b[8;%d;%dt\x1b[?1049l\x1b[m\x1b[H\x1b[2J\x1b[3J", s.Rows, s.Cols)
	if s.Alternate {
		out = append(out, "\x1b[?1049h"...)
	}
	lines := withoutEmptyEnd(s.Lines)
	if len(scrollback) > 0 && !s.Alternate {
		// The empty rows are printed too, to push all of the scrollback off the screen.
		lines = slices.Concat(scrollback, s.Lines)
	}
	out = AppendRows(out, lines, s.Cols)
	out = appendClipboard(out, s.Clipboard)
	out = appendStatus(out, s.Status)
	out = appendTheme(out, s.Theme)
	out = fmt.Appendf(out, "\x1b]2;%s\a", s.Title)
	return AppendCursor(out, s.Cursor)
}

// withoutEmptyEnd drops the empty rows at the end, except one that a line wraps into.
func withoutEmptyEnd(lines []screen.Line) []screen.Line {
	for len(lines) > 0 {
		last := len(lines) - 1
		isWrappedInto := last > 0 && lines[last-1].Wrapped
		if lines[last].Text != "" || isWrappedInto {
			break
		}
		lines = lines[:last]
	}
	return lines
}

// appendStatus writes the report in its shortest form, so that it stays within the limit that it came in under.
func appendStatus(out []byte, status screen.Status) []byte {
	if status.State == "" {
		return out
	}
	out = fmt.Appendf(out, "\x1b]7501;state=%s", status.State)
	if status.Kind != "" {
		out = fmt.Appendf(out, ":kind=%s", status.Kind)
	}
	if status.Msg != "" {
		out = append(out, ":msg="...)
		out = base64.RawStdEncoding.AppendEncode(out, []byte(status.Msg))
	}
	return append(out, '\a')
}

func appendTheme(out []byte, theme *screen.Theme) []byte {
	if theme == nil {
		return out
	}
	for n, color := range theme.Palette {
		if color != 0 {
			out = fmt.Appendf(out, "\x1b]4;%d;%s\a", n, color.Hex())
		}
	}
	for i, color := range []screen.Color{theme.FG, theme.BG, theme.Cursor} {
		if color != 0 {
			out = fmt.Appendf(out, "\x1b]%d;%s\a", 10+i, color.Hex())
		}
	}
	return out
}

// AppendCursor appends the sequences that place the cursor, and show or hide it.
func AppendCursor(out []byte, cursor screen.Cursor) []byte {
	visibility := 'l'
	if cursor.Visible {
		visibility = 'h'
	}
	return fmt.Appendf(out, "\x1b[%d;%dH\x1b[?25%c", cursor.Row+1, cursor.Col+1, visibility)
}

// AppendRows appends output that prints lines on blank rows of the given width.
func AppendRows(out []byte, lines []screen.Line, cols int) []byte {
	for i, line := range lines {
		out = appendStyled(out, line, true)
		if i == len(lines)-1 {
			break
		}
		if line.Wrapped {
			out = append(out, forceWrap(line, lines[i+1], cols)...)
		} else {
			out = append(out, "\r\n"...)
		}
	}
	return out
}

// forceWrap returns what to print between a wrapped line and the next, so that
// the terminal wraps there too. Mostly that is nothing. But with 4 columns:
//
//	|abcd|    |abc |
//	|    |    |e   |
//
// On the left no character is left to wrap. On the right a wide one has wrapped
// early and been replaced, and "e" would fit in the row above. So a space is
// printed that does wrap, and is erased again.
func forceWrap(line, next screen.Line, cols int) string {
	const (
		narrowSpace = " "
		wideSpace   = "\u3000"
		eraseRow    = "\r\x1b[K"
	)
	first, _ := utf8.DecodeRuneInString(next.Text)
	canWrap := canStartRow(line, next)
	switch width := line.Width(); {
	case width == cols && !canWrap:
		return narrowSpace + eraseRow
	case width == cols-1 && cols > 1:
		if canWrap && screen.RuneWidth(first) == 2 {
			return ""
		}
		return separator + wideSpace + eraseRow
	}
	return "" // it wraps by itself, or is a row from before a resize
}

// canStartRow reports whether the first character of next may be the one that
// wraps. It must not join the end of line, as a combining mark would. Nor may it
// have a background, which all of a row that scrolls in would take.
func canStartRow(line, next screen.Line) bool {
	lastRun := line.Text
	if n := len(line.Runs); n > 0 {
		lastRun = line.Text[line.Runs[n-1].Offset:]
	}
	if next.Text == "" || screen.WouldJoin(lastRun, next.Text) {
		return false
	}
	return next.Runs == nil || next.Runs[0].Style.BG == 0
}
