package render

import (
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// separator ends a cluster and does nothing else: it selects ASCII, which is in use.
const separator = "\x1b(B"

// Snapshot appends terminal output that repaints s, with scrollback above it,
// whatever was there before. It holds no NUL. docs/formats.md describes it.
func Snapshot(out []byte, scrollback []screen.Line, s screen.Screen) []byte {
	out = fmt.Appendf(out, "\x1b[8;%d;%dt\x1b[?1049l\x1b[m\x1b[H\x1b[2J\x1b[3J", s.Rows, s.Cols)
	lines := s.Lines
	switch {
	case s.Alternate:
		out = append(out, "\x1b[?1049h"...)
	case len(scrollback) > 0:
		lines = append(scrollback[:len(scrollback):len(scrollback)], lines...)
	}
	if len(lines) == len(s.Lines) { // no blank row has to push anything up
		for n := len(lines); n > 0 && lines[n-1].Text == "" && (n == 1 || !lines[n-2].Wrapped); n-- {
			lines = lines[:n-1]
		}
	}
	out = AppendRows(out, lines, s.Cols)
	out = appendClipboard(out, s.Clipboard)
	out = appendStatus(out, s.Status)
	out = appendTheme(out, s.Theme)
	out = append(append(append(out, "\x1b]2;"...), s.Title...), '\a')
	return AppendCursor(out, s.Cursor)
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
		out = base64.RawStdEncoding.AppendEncode(append(out, ":msg="...), []byte(status.Msg))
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
		switch {
		case i == len(lines)-1:
		case !line.Wrapped:
			out = append(out, "\r\n"...)
		default:
			out = append(out, wrapAid(line, lines[i+1], cols)...)
		}
	}
	return out
}

// wrapAid returns what has to be printed after a wrapped line to reach the next
// row, in the cases where the next line would not get there by itself. It
// prints a space that wraps, and erases it.
func wrapAid(line, next screen.Line, cols int) string {
	const narrow, wide = " \r\x1b[K", "\u3000\r\x1b[K"
	first, _ := utf8.DecodeRuneInString(next.Text)
	lastRun := line.Text
	if n := len(line.Runs); n > 0 {
		lastRun = line.Text[line.Runs[n-1].Offset:]
	}
	// A row that scrolls in takes the background of the character that wraps to it.
	unaided := next.Text != "" && !screen.WouldJoin(lastRun, next.Text) && (next.Runs == nil || next.Runs[0].Style.BG == 0)
	switch width := line.Width(); {
	case width == cols-1 && cols > 1 && (!unaided || screen.RuneWidth(first) != 2):
		return separator + wide
	case width == cols && !unaided:
		return narrow
	}
	return "" // it wraps by itself, or is a row from before a resize
}
