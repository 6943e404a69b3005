package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// A Gesture is what is done with a button.
type Gesture uint8

// The gestures. A drag is a Press, a Drag for each cell, and a Release.
const (
	Click Gesture = iota
	DoubleClick
	Press
	Drag
	Release
	Move // with no button down
)

// A Mouse is one thing that the mouse does. The zero value is a click of the left button.
type Mouse struct {
	Button    Button
	Gesture   Gesture
	modifiers Button // as they are added to its number
}

// The mouse modes, each of which reports more than the one before, and the parts of a report.
const (
	tracksPresses = 9
	tracksDrags   = 1002
	tracksMoves   = 1003

	noButton  Button = 3
	inMotion  Button = 32
	maxLegacy        = 222 // a legacy position has to fit in a byte
)

// mouseModifiers has the names of the keys that may be down.
var mouseModifiers = map[string]Button{"shift": 4, "alt": 8, "ctrl": 16}

// Set applies a word such as right, double or ctrl, and reports whether it is one.
func (m *Mouse) Set(word string) bool {
	switch word {
	case "":
	case "left":
		m.Button = Left
	case "middle":
		m.Button = Middle
	case "right":
		m.Button = Right
	case "double":
		m.Gesture = DoubleClick
	default:
		m.modifiers |= mouseModifiers[word]
		return mouseModifiers[word] != 0
	}
	return true
}

// As returns the event with another gesture.
func (m Mouse) As(gesture Gesture) Mouse {
	m.Gesture = gesture
	return m
}

// IsReported reports whether a program that has set those modes is told of it.
func (m Mouse) IsReported(modes term.Modes) bool {
	switch m.Gesture {
	case Release:
		return modes.Mouse > tracksPresses && m.Button < WheelUp
	case Drag:
		return modes.Mouse >= tracksDrags
	case Move:
		return modes.Mouse >= tracksMoves
	case Click, DoubleClick, Press:
	}
	return modes.Mouse != 0
}

// Encode returns the reports for it at a cell, counted from 0.
func (m Mouse) Encode(row, col int, modes term.Modes) (string, error) {
	switch {
	case modes.Mouse == 0:
		return "", errors.New("the program has not turned the mouse on; use keys instead")
	case !modes.MouseSGR && max(row, col) > maxLegacy:
		return "", fmt.Errorf("the program's mouse mode cannot report a row or column past %d", maxLegacy)
	}
	click := m.As(Press).report(row, col, modes) + m.As(Release).report(row, col, modes)
	switch m.Gesture {
	case Click:
		return click, nil
	case DoubleClick:
		return click + click, nil
	case Press, Drag, Release, Move:
	}
	return m.report(row, col, modes), nil
}

// report is for a gesture that has one report, or none in these modes.
func (m Mouse) report(row, col int, modes term.Modes) string {
	if !m.IsReported(modes) {
		return ""
	}
	code := m.Button
	switch {
	case m.Gesture == Drag:
		code += inMotion
	case m.Gesture == Move:
		code = noButton + inMotion
	case m.Gesture == Release && !modes.MouseSGR: // a legacy release does not name its button
		code = noButton
	}
	if modes.Mouse != tracksPresses {
		code += m.modifiers
	}
	switch {
	case !modes.MouseSGR:
		return legacyMouseReport(code, row, col)
	case m.Gesture == Release:
		return fmt.Sprintf("\x1b[<%d;%d;%dm", code, col+1, row+1)
	}
	return fmt.Sprintf("\x1b[<%d;%d;%dM", code, col+1, row+1)
}

// DecodeMouse is the reverse of Encode, for one report.
func DecodeMouse(report string) (m Mouse, row, col int, ok bool) {
	var code Button
	var final rune
	if legacy, isLegacy := strings.CutPrefix(report, "\x1b[M"); isLegacy && len(legacy) == 3 {
		code, col, row = Button(legacy[0])-32, int(legacy[1])-32, int(legacy[2])-32
	} else if _, err := fmt.Sscanf(report, "\x1b[<%d;%d;%d%c", &code, &col, &row, &final); err != nil {
		return m, 0, 0, false
	}
	for _, bit := range mouseModifiers {
		m.modifiers |= code & bit
	}
	m.Button = code &^ m.modifiers &^ inMotion
	switch isMotion := code&inMotion != 0; {
	case isMotion && m.Button == noButton:
		m.Gesture = Move
	case isMotion:
		m.Gesture = Drag
	case final == 'm' || m.Button == noButton:
		m.Gesture = Release
	default:
		m.Gesture = Press
	}
	return m, row - 1, col - 1, true
}

// Words returns those that Set needs to make its button and its modifiers.
func (m Mouse) Words() (words []string) {
	if name, isOther := map[Button]string{Middle: "middle", Right: "right"}[m.Button]; isOther {
		words = append(words, name)
	}
	for _, name := range slices.Sorted(maps.Keys(mouseModifiers)) {
		if m.modifiers&mouseModifiers[name] != 0 {
			words = append(words, name)
		}
	}
	return words
}

// legacyMouseReport is the form without mode 1006: each number is one byte, with 32 added.
func legacyMouseReport(button Button, row, col int) string {
	return "\x1b[M" + string([]byte{byte(32 + button), byte(32 + col + 1), byte(32 + row + 1)})
}
