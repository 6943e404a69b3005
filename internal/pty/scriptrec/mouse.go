package scriptrec

import (
	"fmt"
	"strings"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/vt/keys"
)

// doubleClick is the longest time between the presses of a double click.
const doubleClick = 400 * time.Millisecond

// A press is a mouse button press at a cell.
type press struct {
	event    keys.Mouse
	row, col int
	at       time.Time
}

var wheel = map[keys.Button]string{keys.WheelUp: "up", keys.WheelDown: "down", keys.WheelLeft: "left", keys.WheelRight: "right"}

// takeMouse records clicks, drags and wheel events as steps. It ignores motion.
func (s *Recorder) takeMouse(event keys.Mouse, row, col int, at live.UserView) {
	if event.Gesture != keys.Press && event.Gesture != keys.Release {
		return
	}
	s.endText(at, "")
	switch {
	case wheel[event.Button] != "":
		s.add("scroll", fmt.Sprintf("%s,1,%d,%d", wheel[event.Button], row, col))
	case event.Gesture == keys.Press:
		s.press = &press{event: event, row: row, col: col, at: time.Now()}
		if !event.As(keys.Release).IsReported(at.Modes) {
			s.release(row, col)
		}
	case s.press != nil:
		s.release(row, col)
	}
}

func (s *Recorder) release(row, col int) {
	down, last := s.press, s.lastClick
	s.press = nil
	fields := append([]string{fmt.Sprintf("%d,%d", row, col)}, down.event.Words()...)
	text := strings.Join(fields, ",")
	isSecond := last != nil && down.at.Sub(last.at) < doubleClick && s.steps[len(s.steps)-1].is("click", text)
	switch {
	case down.row != row || down.col != col:
		s.add("drag", fmt.Sprintf("%d,%d,%s", down.row, down.col, text))
	case isSecond:
		s.steps = s.steps[:len(s.steps)-1]
		s.add("click", text+",double")
	default:
		s.add("click", text)
		s.lastClick = down
	}
}
