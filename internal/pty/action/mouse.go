package action

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
)

// MaxScroll is the most turns of the wheel in one action.
const MaxScroll = 10000

var (
	errClickForm  = errors.New("not a cell of the form ROW,COL, such as 0,12; any of middle, right, double, ctrl, alt and shift may follow")
	errDragForm   = errors.New("not two cells of the form ROW,COL,ROW,COL; any of middle, right, ctrl, alt and shift may follow")
	errMoveForm   = errors.New("not a cell of the form ROW,COL; any of ctrl, alt and shift may follow")
	errScrollForm = errors.New("not of the form DIRECTION[,AMOUNT[,ROW,COL]], such as down or up,3")
)

// parseMouse parses count ROW,COL pairs, and then the words that select the button, the gesture and the modifiers.
func parseMouse(text []byte, count int) (cells []match.Place, event keys.Mouse, ok bool) {
	fields := strings.Split(string(text), ",")
	if len(fields) < 2*count {
		return nil, event, false
	}
	for pair := range slices.Chunk(fields[:2*count], 2) {
		row, rowErr := strconv.Atoi(strings.TrimSpace(pair[0]))
		col, colErr := strconv.Atoi(strings.TrimSpace(pair[1]))
		if rowErr != nil || colErr != nil {
			return nil, event, false
		}
		cells = append(cells, match.Place{Row: row, Col: col})
	}
	for _, word := range fields[2*count:] {
		if !event.Set(strings.TrimSpace(word)) {
			return nil, event, false
		}
	}
	return cells, event, true
}

// click takes ROW,COL[,WORD...].
func click(a Action) (runFunc, error) {
	cells, event, ok := parseMouse(a.Text, 1)
	if !ok {
		return nil, errClickForm
	}
	return sending(input.Mouse(event, cells[0])), nil
}

// drag takes ROW,COL,ROW,COL[,WORD...].
func drag(a Action) (runFunc, error) {
	cells, event, ok := parseMouse(a.Text, 2)
	if !ok || event.Gesture != keys.Click {
		return nil, errDragForm
	}
	from, to := cells[0], cells[1]
	return func(ctx context.Context, r *Runner) error {
		if err := input.CheckCell(to, live.Get(r.Terminal, live.Screen.Size)); err != nil { // check first, or the button would stay down
			return err
		}
		if err := r.send(ctx, input.Mouse(event.As(keys.Press), from)); err != nil {
			return err
		}
		rest := r.motions(event.As(keys.Drag), from, to)
		return r.finishGesture(ctx, append(rest, input.Mouse(event.As(keys.Release), to)))
	}, nil
}

// move takes ROW,COL[,WORD...]. The pointer moves from its last position.
func move(a Action) (runFunc, error) {
	cells, event, ok := parseMouse(a.Text, 1)
	if !ok || event.Gesture != keys.Click || event.Button != keys.Left {
		return nil, errMoveForm
	}
	event = event.As(keys.Move)
	to := cells[0]
	return func(ctx context.Context, r *Runner) error {
		if _, err := r.settledScreen(ctx); err != nil { // let the program set its mouse mode first
			return err
		}
		if err := input.CheckCell(to, live.Get(r.Terminal, live.Screen.Size)); err != nil {
			return err
		}
		if modes := live.Get(r.Terminal, live.Screen.Modes); modes.Mouse != 0 && !event.IsReported(modes) {
			r.notice("the program's mouse mode reports no motion without a button, so nothing was sent")
		}
		from, isKnown := r.Keyboard.Pointer()
		motions := r.motions(event, from, to)
		if !isKnown || len(motions) == 0 || input.CheckCell(from, live.Get(r.Terminal, live.Screen.Size)) != nil {
			return r.send(ctx, input.Mouse(event, to))
		}
		if err := r.send(ctx, motions[0]); err != nil {
			return err
		}
		return r.finishGesture(ctx, motions[1:])
	}, nil
}

// motions returns an event for each cell on the straight line after from, or nil if the mouse mode does not report the event.
func (r *Runner) motions(event keys.Mouse, from, to match.Place) (inputs []input.Input) {
	if !event.IsReported(live.Get(r.Terminal, live.Screen.Modes)) {
		return nil
	}
	rows, cols := float64(to.Row-from.Row), float64(to.Col-from.Col)
	steps := max(math.Abs(rows), math.Abs(cols))
	for step := 1.0; step <= steps; step++ {
		at := match.Place{Row: from.Row + int(math.Round(rows*step/steps)), Col: from.Col + int(math.Round(cols*step/steps))}
		inputs = append(inputs, input.Mouse(event, at))
	}
	return inputs
}

// finishGesture sends the rest of a gesture without pauses, and without letting a rule interrupt it.
func (r *Runner) finishGesture(ctx context.Context, inputs []input.Input) error {
	return r.Keyboard.Send(ctx, input.Sending{SkipPauses: true, Answer: true, Notice: r.notice}, inputs...)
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
		if err := wait.Start(ctx, r.Terminal); err != nil {
			return err
		}
		turn := input.Key(arrow)
		if live.Get(r.Terminal, live.Screen.Modes).Mouse != 0 {
			size := live.Get(r.Terminal, live.Screen.Size)
			row := numberOr(numbers[1], size.Rows/2)
			col := numberOr(numbers[2], size.Cols/2)
			turn = input.Mouse(keys.Mouse{Button: button}, match.Place{Row: row, Col: col})
		}
		return r.send(ctx, slices.Repeat([]input.Input{turn}, amount)...)
	}, nil
}

// splitFields splits text at commas into count fields, padded with "". It fails if there are more than count.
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
