package console

import (
	"os"

	tty "golang.org/x/term"

	"terminal-capture/internal/vt/screen"
)

// Size returns a terminal's size, as far as the emulator can have it. ok is false if the terminal does not know it.
func Size(terminal *os.File) (size screen.Size, ok bool) {
	cols, rows, _ := tty.GetSize(int(terminal.Fd()))
	size = screen.Size{Rows: min(rows, screen.MaxRows), Cols: min(cols, screen.MaxCols)}
	return size, size.Check() == nil
}
