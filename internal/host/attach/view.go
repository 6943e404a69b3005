package attach

import (
	"fmt"
	"io"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

const (
	enterAlternate = "\x1b[?1049h"
	leaveAlternate = "\x1b[?1049l"
	wrapOff        = "\x1b[?7l"
	wrapOn         = "\x1b[?7h"
	showCursor     = "\x1b[?25h"
	plainStyle     = "\x1b[m"
	eraseAll       = "\x1b[2J"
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
	fmt.Fprint(out, enterAlternate+wrapOff+eraseAll)
	return &view{out: out, size: screen.Size{Rows: screen.MaxRows, Cols: screen.MaxCols}, drawn: map[int]string{}}
}

func (v *view) close() {
	fmt.Fprint(v.out, string(v.switchModes(term.Modes{}))+plainStyle+wrapOn+showCursor+leaveAlternate)
}

func (v *view) show(frame wire.Response) (err error) {
	v.screen, err = client.Screen(frame)
	if err != nil {
		return err
	}
	return v.draw(v.switchModes(frame.Modes))
}

func (v *view) resize(size screen.Size) error {
	v.size = size
	clear(v.drawn)
	return v.draw([]byte(eraseAll))
}

func (v *view) switchModes(to term.Modes) []byte {
	from := v.modes
	v.modes = to
	return render.AppendModes(nil, from, to)
}

// draw writes the rows that have changed. On a short terminal it keeps the cursor's row visible.
func (v *view) draw(out []byte) error {
	cursor := v.screen.Cursor
	top := max(cursor.Row+1-v.size.Rows, 0)
	for y := range min(v.size.Rows, max(len(v.screen.Lines), len(v.drawn))) {
		var text []byte
		if top+y < len(v.screen.Lines) {
			text = render.AppendRows(nil, []screen.Line{crop(v.screen.Lines[top+y], v.size.Cols)}, v.size.Cols)
		}
		if shown, known := v.drawn[y]; !known || shown != string(text) {
			out = fmt.Appendf(out, "\x1b[%dH\x1b[K%s", y+1, text)
			v.drawn[y] = string(text)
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
