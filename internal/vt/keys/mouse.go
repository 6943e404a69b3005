package keys

import (
	"errors"
	"fmt"

	"terminal-capture/internal/vt/term"
)

// A Button is a mouse button, by its number in xterm's reports.
type Button int

// The buttons. A turn of the wheel counts as a press.
const (
	Left       Button = 0
	Middle     Button = 1
	Right      Button = 2
	WheelUp    Button = 64
	WheelDown  Button = 65
	WheelLeft  Button = 66
	WheelRight Button = 67
)

// Click returns the reports for a press and a release at a cell, counted from 0.
func Click(button Button, row, col int, modes term.Modes) (string, error) {
	const (
		pressOnly = 9   // the X10 tracking mode
		released  = 3   // stands for any button, without mode 1006
		maxPlain  = 222 // without mode 1006, a position has to fit in a byte
	)
	plain := func(b Button) string { return "\x1b[M" + string([]byte{byte(32 + b), byte(33 + col), byte(33 + row)}) }
	press, release := plain(button), plain(released)
	switch {
	case modes.Mouse == 0:
		return "", errors.New("the program has not turned the mouse on; use keys")
	case modes.MouseSGR:
		report := fmt.Sprintf("\x1b[<%d;%d;%d", button, col+1, row+1)
		press, release = report+"M", report+"m"
	case max(row, col) > maxPlain:
		return "", fmt.Errorf("the program's mouse mode cannot report a row or column past %d", maxPlain)
	}
	if button >= WheelUp || modes.Mouse == pressOnly {
		return press, nil
	}
	return press + release, nil
}
