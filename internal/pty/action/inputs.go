package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// MaxScroll is the most turns of the wheel in one action.
const MaxScroll = 10000

func sending(inputs ...session.Input) step {
	return func(ctx context.Context, r *Runner) (string, error) { return "", r.send(ctx, inputs...) }
}

func line(a Action) (step, error)      { return sending(session.Line(string(a.Text))...), nil }
func paste(a Action) (step, error)     { return sending(session.Paste(string(a.Text))), nil }
func pasteFile(a Action) (step, error) { return sending(session.Paste(string(a.Value))), nil }
func sendEnv(a Action) (step, error)   { return sending(session.Secret(string(a.Value))), nil }
func forward(a Action) (step, error)   { return sending(session.Forward(string(a.Text))), nil }

func send(a Action) (step, error) {
	if a.Stdin {
		return sendStdin, nil
	}
	return sending(session.Text(string(a.Text))), nil
}

// sendStdin sends stdin as it arrives.
func sendStdin(ctx context.Context, r *Runner) (string, error) {
	type chunk struct {
		data string
		err  error
	}
	chunks, buf := make(chan chunk, 1), make([]byte, 32<<10)
	for {
		go func() { // a read cannot be interrupted, so at worst this ends with the process
			n, err := os.Stdin.Read(buf)
			chunks <- chunk{string(buf[:n]), err}
		}()
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-r.Session.Ended():
			return "", session.ErrEnded
		case c := <-chunks:
			if errors.Is(c.err, io.EOF) {
				return "", nil
			} else if c.err != nil {
				return "", fmt.Errorf("cannot read stdin: %w", errors.Unwrap(c.err))
			}
			if err := r.send(ctx, session.Text(c.data)); err != nil {
				return "", err
			}
		}
	}
}

func key(a Action) (step, error) {
	pressed, err := keys.Parse(string(a.Text))
	return sending(session.Key(pressed)), err
}

func only(pattern match.Pattern) step {
	return func(_ context.Context, r *Runner) (string, error) {
		r.only = &pattern
		return "", nil
	}
}

// fields splits a text at its commas, and pads the result with "" to a length.
func fields(text []byte, length int) (all []string, ok bool) {
	for field := range strings.SplitSeq(string(text), ",") {
		all = append(all, strings.TrimSpace(field))
	}
	return append(all, make([]string, max(length-len(all), 0))...), len(all) <= length
}

// number reads a field, which if it is empty stands for def.
func number(field string, def int) (int, error) {
	if field == "" {
		return def, nil
	}
	return strconv.Atoi(field)
}

func click(a Action) (step, error) {
	buttons := map[string]keys.Button{"": keys.Left, "left": keys.Left, "middle": keys.Middle, "right": keys.Right}
	given, ok := fields(a.Text, 3)
	row, rowErr := strconv.Atoi(given[0])
	col, colErr := strconv.Atoi(given[1])
	button, known := buttons[given[2]]
	if !ok || !known || rowErr != nil || colErr != nil {
		return nil, errors.New("not a cell of the form ROW,COL, such as 0,12 or 0,12,right")
	}
	return sending(session.Click(button, row, col)), nil
}

// scroll turns the wheel into arrow keys for a program that has not turned the mouse on, as terminals do.
func scroll(a Action) (step, error) {
	wheel := map[string]keys.Button{"up": keys.WheelUp, "down": keys.WheelDown, "left": keys.WheelLeft, "right": keys.WheelRight}
	given, ok := fields(a.Text, 4)
	button, known := wheel[given[0]]
	amount, amountErr := number(given[1], 1)
	_, rowErr := number(given[2], 0)
	_, colErr := number(given[3], 0)
	switch {
	case !ok || !known || errors.Join(amountErr, rowErr, colErr) != nil:
		return nil, errors.New("not of the form DIRECTION[,AMOUNT[,ROW,COL]], such as down or up,3")
	case amount < 1 || amount > MaxScroll:
		return nil, fmt.Errorf("the amount must be from 1 to %d, not %d", MaxScroll, amount)
	}
	arrow, err := keys.Parse(given[0])
	return func(ctx context.Context, r *Runner) (string, error) {
		if err := r.Session.AwaitStart(ctx); err != nil {
			return "", err
		}
		turn := session.Key(arrow)
		if size := r.Session.Size(); r.Session.Modes().Mouse != 0 {
			row, _ := number(given[2], size.Rows/2)
			col, _ := number(given[3], size.Cols/2)
			turn = session.Click(button, row, col)
		}
		return "", r.send(ctx, slices.Repeat([]session.Input{turn}, amount)...)
	}, err
}

func resize(a Action) (step, error) {
	rowsText, colsText, _ := strings.Cut(strings.ToLower(string(a.Text)), "x")
	rows, rowsErr := strconv.Atoi(rowsText)
	cols, colsErr := strconv.Atoi(colsText)
	if rowsErr != nil || colsErr != nil {
		return nil, errors.New("not a size of the form ROWSxCOLS, such as 24x80")
	}
	size := screen.Size{Rows: rows, Cols: cols}
	return func(ctx context.Context, r *Runner) (string, error) {
		if err := r.Session.AwaitStart(ctx); err != nil {
			return "", err
		}
		r.Session.AwaitReaction(ctx)
		if r.Resized != nil {
			if err := r.Resized(size); err != nil {
				return "", err
			}
		}
		return "", r.Session.Resize(size)
	}, size.Check()
}
