package input

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// These errors say why a text was not clicked.
var (
	ErrAmbiguous = errors.New("the text is on the screen more than once, so nothing was clicked")
	ErrGone      = errors.New("the text disappeared from the screen, so nothing was clicked")
)

// Mouse is a mouse event at a cell.
func Mouse(event keys.Mouse, at match.Place) Input { return Input{kind: clicked, mouse: event, at: at} }

// MouseOn is a mouse event in the middle of a text, which is located when the event is sent. The text must be on the screen exactly once.
func MouseOn(event keys.Mouse, target match.Pattern) Input {
	return Input{kind: clicked, mouse: event, target: &target}
}

// Pointer returns the cell of the last mouse event, if there has been one.
func (k *Keyboard) Pointer() (at match.Place, isKnown bool) {
	if last := k.pointer.Load(); last != nil {
		return *last, true
	}
	return at, false
}

// aim returns the cell in the middle of a text.
func aim(shown live.Screen, target match.Pattern) (match.Place, error) {
	found := shown.Find(target)
	if len(found) == 0 {
		return match.Place{}, ErrGone
	}
	if len(found) > 1 {
		return match.Place{}, fmt.Errorf("%w: at %d,%d and at %d,%d; choose with --where",
			ErrAmbiguous, found[0].Row, found[0].Col, found[1].Row, found[1].Col)
	}
	firstLine, _, _ := strings.Cut(found[0].Text, "\n")
	at := found[0].Place
	at.Col = min(at.Col+max(screen.Width(firstLine)-1, 0)/2, shown.Size().Cols-1)
	return at, nil
}

// CheckCell returns an error if a cell is outside a screen of the given size.
func CheckCell(at match.Place, size screen.Size) error {
	hasRow := 0 <= at.Row && at.Row < size.Rows
	hasCol := 0 <= at.Col && at.Col < size.Cols
	if !hasRow || !hasCol {
		return fmt.Errorf("row %d, column %d is outside the screen, which runs from 0 0 to %d %d",
			at.Row, at.Col, size.Rows-1, size.Cols-1)
	}
	return nil
}

func (in Input) encodeMouse(modes term.Modes, size screen.Size) (string, error) {
	if err := CheckCell(in.at, size); err != nil {
		return "", err
	}
	data, err := in.mouse.Encode(in.at.Row, in.at.Col, modes)
	return data, unsupported(err)
}

// writeReports sends the press and the release of a click in separate writes, because ncurses keeps only the last of
// the reports that it reads together. The gap stays short, because ncurses reports no click for a slow press and release.
func (k *Keyboard) writeReports(ctx context.Context, data string, discipline child.Discipline) error {
	for {
		report := NextKey(data)
		if err := k.write(ctx, report, discipline); err != nil || report == data {
			return err
		}
		data = data[len(report):]
		err := k.terminal.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool {
			return !o.Unread && (o.IsIdle && o.Elapsed >= state.Tick || o.UsedCPU >= state.Flicker) || o.Elapsed >= state.MaxBusy
		})
		if err != nil || live.Get(k.terminal, live.Screen.Modes).Mouse == 0 { // the press made the program exit or disable the mouse
			return context.Cause(ctx)
		}
	}
}
