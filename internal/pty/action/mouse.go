package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
)

// MaxScroll is the most turns of the wheel in one action.
const MaxScroll = 10000

var (
	errClickForm  = errors.New("not a cell of the form ROW,COL, such as 0,12 or 0,12,right")
	errScrollForm = errors.New("not of the form DIRECTION[,AMOUNT[,ROW,COL]], such as down or up,3")
)

// click takes ROW,COL[,BUTTON].
func click(a Action) (runFunc, error) {
	buttons := map[string]keys.Button{
		"":       keys.Left,
		"left":   keys.Left,
		"middle": keys.Middle,
		"right":  keys.Right,
	}
	fields, ok := splitFields(a.Text, 3)
	if !ok {
		return nil, errClickForm
	}
	row, rowErr := strconv.Atoi(fields[0])
	col, colErr := strconv.Atoi(fields[1])
	button, isButton := buttons[fields[2]]
	if rowErr != nil || colErr != nil || !isButton {
		return nil, errClickForm
	}
	return sending(session.Click(button, row, col)), nil
}

// scroll takes DIRECTION[,AMOUNT[,ROW,COL]]. The default cell is the middle of the screen.
// For a program that has not turned the mouse on, it presses arrow keys, as terminals do.
func scroll(a Action) (runFunc, error) {
	wheel := map[string]keys.Button{
		"up":    keys.WheelUp,
		"down":  keys.WheelDown,
		"left":  keys.WheelLeft,
		"right": keys.WheelRight,
	}
	fields, ok := splitFields(a.Text, 4)
	if !ok {
		return nil, errScrollForm
	}
	direction, numbers := fields[0], fields[1:]
	button, isDirection := wheel[direction]
	if !isDirection || slices.ContainsFunc(numbers, isBadNumber) {
		return nil, errScrollForm
	}
	amount := numberOr(numbers[0], 1)
	if amount < 1 || amount > MaxScroll {
		return nil, fmt.Errorf("the amount must be from 1 to %d, not %d", MaxScroll, amount)
	}
	arrow, err := keys.Parse(direction)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		if err := r.Session.AwaitStart(ctx); err != nil {
			return err
		}
		turn := session.Key(arrow)
		if r.Session.Modes().Mouse != 0 {
			size := r.Session.Size()
			row := numberOr(numbers[1], size.Rows/2)
			col := numberOr(numbers[2], size.Cols/2)
			turn = session.Click(button, row, col)
		}
		return r.send(ctx, slices.Repeat([]session.Input{turn}, amount)...)
	}, nil
}

// splitFields splits a text at its commas into count fields, with "" for those
// that it lacks. It fails if there are more.
func splitFields(text []byte, count int) (fields []string, ok bool) {
	given := strings.Split(string(text), ",")
	if len(given) > count {
		return nil, false
	}
	fields = make([]string, count)
	for i, field := range given {
		fields[i] = strings.TrimSpace(field)
	}
	return fields, true
}

// isBadNumber reports whether a field is neither empty nor a number.
func isBadNumber(field string) bool {
	_, err := strconv.Atoi(field)
	return field != "" && err != nil
}

// numberOr returns the number in a field, or fallback if it has none.
func numberOr(field string, fallback int) int {
	if n, err := strconv.Atoi(field); err == nil {
		return n
	}
	return fallback
}
