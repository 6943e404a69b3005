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
		x10Tracking = 9   // the mode that reports no releases
		anyReleased = 3   // a legacy release does not name its button
		maxLegacy   = 222 // a legacy position has to fit in a byte
	)
	var press, release string
	switch {
	case modes.Mouse == 0:
		return "", errors.New("the program has not turned the mouse on; use keys")
	case modes.MouseSGR:
		report := fmt.Sprintf("\x1b[<%d;%d;%d", button, col+1, row+1)
		press = report + "M"
		release = report + "m"
	case max(row, col) > maxLegacy:
		return "", fmt.Errorf("the program's mouse mode cannot report a row or column past %d", maxLegacy)
	default:
		press = legacyMouseReport(button, row, col)
		release = legacyMouseReport(anyReleased, row, col)
	}
	if button >= WheelUp || modes.Mouse == x10Tracking {
		return press, nil
	}
	return press + release, nil
}

// legacyMouseReport is the form without mode 1006: each number is one byte, with 32 added.
func legacyMouseReport(button Button, row, col int) string {
	return "\x1b[M" + string([]byte{byte(32 + button), byte(32 + col + 1), byte(32 + row + 1)})
}
