package attach

import (
	"fmt"
	"io"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/host"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A view draws screens on the alternate screen of a terminal, cropped to its size.
type view struct {
	out    io.Writer
	size   screen.Size
	screen screen.Screen
	drawn  map[int]string // what each row shows
	modes  term.Modes
}

func newView(out io.Writer) *view {
	fmt.Fprint(out, "\x1b[?1049h\x1b[?7l\x1b[2J")
	return &view{out: out, size: screen.Size{Rows: screen.MaxRows, Cols: screen.MaxCols}, drawn: map[int]string{}}
}

func (v *view) close() {
	fmt.Fprintf(v.out, "%s\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l", v.switchModes(term.Modes{}))
}

func (v *view) show(frame host.Response) (err error) {
	if v.screen, err = frame.Screen(); err != nil {
		return err
	}
	return v.draw(v.switchModes(frame.Modes))
}

func (v *view) resize(size screen.Size) error {
	v.size = size
	clear(v.drawn)
	return v.draw([]byte("\x1b[2J"))
}

// switchModes mirrors the modes that decide what the keyboard and the mouse send.
func (v *view) switchModes(to term.Modes) (out []byte) {
	set := func(mode int, was, is bool) {
		if was != is {
			out = fmt.Appendf(out, "\x1b[?%d%c", mode, map[bool]rune{true: 'h', false: 'l'}[is])
		}
	}
	set(1, v.modes.AppCursor, to.AppCursor)
	set(2004, v.modes.BracketedPaste, to.BracketedPaste)
	set(1006, v.modes.MouseSGR, to.MouseSGR)
	if v.modes.Mouse != to.Mouse {
		set(v.modes.Mouse, v.modes.Mouse != 0, false)
		set(to.Mouse, false, to.Mouse != 0)
	}
	out = appendKeyboardModes(out, v.modes, to)
	v.modes = to
	return out
}

// appendKeyboardModes switches the keypad and the two keyboard protocols.
// It keeps at most one entry on the terminal's stack of kitty flags.
func appendKeyboardModes(out []byte, from, to term.Modes) []byte {
	switch {
	case from.AppKeypad == to.AppKeypad:
	case to.AppKeypad:
		out = append(out, "\x1b="...)
	default:
		out = append(out, "\x1b>"...)
	}
	switch to.ModifyOtherKeys {
	case from.ModifyOtherKeys:
	case 0:
		out = append(out, "\x1b[>4m"...)
	default:
		out = fmt.Appendf(out, "\x1b[>4;%dm", to.ModifyOtherKeys)
	}
	if from.Kitty == to.Kitty {
		return out
	}
	if from.Kitty != 0 {
		out = append(out, "\x1b[<u"...)
	}
	if to.Kitty != 0 {
		out = fmt.Appendf(out, "\x1b[>%du", to.Kitty)
	}
	return out
}

// draw writes the rows that have changed. On a short terminal it keeps the cursor's row in sight.
func (v *view) draw(out []byte) error {
	cursor := v.screen.Cursor
	top := max(cursor.Row+1-v.size.Rows, 0)
	for y := range min(v.size.Rows, max(len(v.screen.Lines), len(v.drawn))) {
		var text []byte
		if top+y < len(v.screen.Lines) {
			text = render.AppendRows(nil, []screen.Line{crop(v.screen.Lines[top+y], v.size.Cols)}, v.size.Cols)
		}
		if shown, known := v.drawn[y]; !known || shown != string(text) {
			out, v.drawn[y] = fmt.Appendf(out, "\x1b[%dH\x1b[K%s", y+1, text), string(text)
		}
	}
	cursor.Row -= top
	_, err := v.out.Write(render.AppendCursor(out, cursor))
	return err
}

func crop(line screen.Line, cols int) screen.Line {
	end := 0
	for cell := range line.Cells() {
		if cell.Col+cell.Width <= cols {
			end += len(cell.Text)
		}
	}
	return line.Slice(0, end)
}
