// Package action is ptycap's script language: it parses steps, and runs them on a session.
package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// maxPasteFile is the largest file that --paste-file takes.
const maxPasteFile = 64 << 20

// A Stage is what steps act on.
type Stage struct {
	*session.Session
	// Masks are what --wait-stable ignores.
	Masks []session.Pattern
	// Resize changes the size of the session, and of any recording.
	Resize func(screen.Size) error
}

// A Step has been checked, and is ready to run.
type Step struct {
	Name, Text string
	// Waits means that the step is a condition, so it fails if the program ends first.
	Waits bool
	// Secret is text that must not be repeated in messages or recordings.
	Secret string
	Run    func(context.Context, Stage) error
}

// String returns the step as it would be given on the command line, shortened.
func (s Step) String() string {
	const shown = 60
	if runes := []rune(s.Text); len(runes) > shown {
		return fmt.Sprintf("--%s %q...", s.Name, string(runes[:shown]))
	}
	return fmt.Sprintf("--%s %q", s.Name, s.Text)
}

// Parse checks one step, which is given as the name of its flag and its text.
func Parse(name, text string) (Step, error) {
	if name == "send" && text == "-" {
		return Step{Name: name, Text: text, Run: sendStdin}, nil
	}
	return parse(name, text)
}

// parse is Parse for a text that is to be taken literally.
func parse(name, text string) (Step, error) {
	step := Step{Name: name, Text: text}
	inputs, isInput, err := step.inputs()
	switch {
	case isInput:
		step.Run = func(ctx context.Context, s Stage) error { return s.Send(ctx, nil, inputs...) }
	case name == "sleep" || name == "wait-stable":
		err = step.timed()
	case name == "resize":
		err = step.resize()
	case name == "wait-status":
		err = step.waitStatus()
	case name == "wait-title":
		err = step.waitTitle()
	default:
		err = step.wait()
	}
	if err != nil {
		return step, fmt.Errorf("%v: %w", step, err)
	}
	return step, nil
}

func (s *Step) inputs() (inputs []session.Input, isInput bool, err error) {
	var input session.Input
	switch s.Name {
	case "line":
		return session.Line(s.Text), true, nil
	case "send":
		input = session.Text(s.Text)
	case "paste":
		input = session.Paste(s.Text)
	case "paste-file":
		var text string
		text, err = readFile(s.Text, maxPasteFile)
		input = session.Paste(text)
	case "send-env":
		var set bool
		if s.Secret, set = os.LookupEnv(s.Text); !set {
			err = errors.New("that variable is not set")
		}
		input = session.Text(s.Secret)
	case "key":
		var key keys.Key
		key, err = keys.Parse(s.Text)
		input = session.Key(key)
	default:
		return nil, false, nil
	}
	return []session.Input{input}, true, err
}

func (s *Step) timed() error {
	d, err := time.ParseDuration(s.Text)
	if err != nil || d < 0 {
		return errors.New("not a duration such as 600ms or 4s")
	}
	s.Run = func(ctx context.Context, stage Stage) error { return stage.Sleep(ctx, d) }
	if s.Waits = s.Name == "wait-stable"; s.Waits {
		s.Run = func(ctx context.Context, stage Stage) error { return stage.WaitStable(ctx, d, stage.Masks) }
	}
	return nil
}

func (s *Step) resize() error {
	rowsText, colsText, _ := strings.Cut(strings.ToLower(s.Text), "x")
	rows, rowsErr := strconv.Atoi(rowsText)
	cols, colsErr := strconv.Atoi(colsText)
	if rowsErr != nil || colsErr != nil {
		return errors.New("not a size of the form ROWSxCOLS, such as 24x80")
	}
	size := screen.Size{Rows: rows, Cols: cols}
	s.Run = func(ctx context.Context, stage Stage) error {
		if err := stage.AwaitStart(ctx); err != nil {
			return err
		}
		return stage.Resize(size)
	}
	return size.Check()
}

func (s *Step) waitStatus() error {
	states, err := screen.ParseStates(s.Text)
	s.Waits, s.Run = true, func(ctx context.Context, stage Stage) error {
		_, err := stage.WaitStatus(ctx, states)
		return err
	}
	return err
}

func (s *Step) waitTitle() error {
	re, err := regexp.Compile(s.Text)
	s.Waits, s.Run = true, func(ctx context.Context, stage Stage) error {
		_, err := stage.WaitTitle(ctx, re)
		return err
	}
	return err
}

func (s *Step) wait() error {
	goal, compile := session.Present, session.Literal
	switch s.Name {
	case "wait":
	case "wait-regex":
		compile = session.Regexp
	case "wait-gone":
		goal = session.Gone
	case "expect":
		goal = session.New
	case "until":
		goal = session.Final
	default:
		return errors.New("no such step")
	}
	pattern, err := compile(s.Text)
	s.Waits, s.Run = true, func(ctx context.Context, stage Stage) error { return stage.Wait(ctx, goal, pattern) }
	return err
}

// sendStdin sends stdin as it arrives.
func sendStdin(ctx context.Context, stage Stage) error {
	type chunk struct {
		data []byte
		err  error
	}
	chunks, buf := make(chan chunk, 1), make([]byte, 32<<10)
	for {
		go func() { // a read cannot be interrupted, so at worst this ends with the process
			n, err := os.Stdin.Read(buf)
			chunks <- chunk{slices.Clone(buf[:n]), err}
		}()
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-stage.Ended():
			return session.ErrEnded
		case c := <-chunks:
			if errors.Is(c.err, io.EOF) {
				return nil
			} else if c.err != nil {
				return fmt.Errorf("cannot read stdin: %w", errors.Unwrap(c.err))
			}
			if err := stage.Send(ctx, nil, session.Text(string(c.data))); err != nil {
				return err
			}
		}
	}
}
