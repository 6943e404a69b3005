package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

// The size of the excerpt of a scrolling screen that is shown after a failure.
const (
	shownLines = 10
	shownWidth = 200
)

// An Unfinished error says why a run did not finish, and what it was waiting for.
type Unfinished struct {
	Message string
	Status  int      // the exit status
	Program string   // what the program was doing
	Screen  []string // as ScreenExcerpt gives it
	Diff    string   // from the golden file to the screen, if a check failed

	hasAdvice bool // Message says what to do next
}

func (u *Unfinished) Error() string { return u.Message }

type failure struct{ error }

func (f *failure) Unwrap() error { return f.error }

// Failure marks an error as caused by the program, not by this tool, so that the screen is shown with it.
func Failure(err error) error { return &failure{err} }

// TimeoutFailure returns a Failure with the given message and StatusTimeout.
func TimeoutFailure(message string) error {
	return Failure(&reworded{message: message, cause: ErrTimeout})
}

// Explain converts a timeout, an unanswered question, an early exit or a failed condition to an Unfinished
// error, and returns other errors unchanged. pending is what the run was waiting for, unless err names a step.
func (d *Driver) Explain(err error, pending string, timeout time.Duration) error {
	if err == nil {
		return nil
	}
	condition := d.Terminal.Condition()
	if d.atEnd != nil {
		condition = *d.atEnd
	}
	if step, ok := errors.AsType[*StepError](err); ok {
		pending = step.Label()
	}
	if own, ok := errors.AsType[*StepTimeout](err); ok {
		timeout = own.Limit
	}
	u := &Unfinished{Status: StatusUnmet, Program: condition.String()}
	question, isQuestion := errors.AsType[*state.NeedsInput](err)
	exit, isExit := errors.AsType[*action.Exit](err)
	switch {
	case isExit && exit.Status == 0:
		return &cli.ExitError{}
	case isExit:
		u.Status = exit.Status
	case errors.Is(err, ErrTimeout) || isQuestion:
		u.Status = StatusTimeout
	case errors.Is(err, live.ErrCrashed) && condition.HasCrashed():
		u.Status = condition.Status
	}
	_, isOfProgram := errors.AsType[*failure](err)
	_, isUnmet := errors.AsType[*action.Unmet](err)
	_, isUnsupported := errors.AsType[input.Unsupported](err)
	status, _ := d.Terminal.Status()
	mismatch, isMismatch := errors.AsType[*action.Mismatch](err)
	switch {
	case isOfProgram:
		u.Message = err.Error()
	case isMismatch && isQuestion:
		u.Message = fmt.Sprintf("%s: the screen differs from the file, and the program is waiting for input", pending)
	case isMismatch && errors.Is(err, ErrTimeout):
		u.Message = fmt.Sprintf("%s: the screen differs from the file; timed out after %v", pending, timeout)
	case errors.Is(err, ErrTimeout):
		u.Message = fmt.Sprintf("timed out after %v, waiting for %s%s", timeout, pending, d.rules.summary())
	case isUnmet, isUnsupported, isExit, errors.Is(err, input.ErrNoPlaceForSecret):
		u.Message = fmt.Sprintf("%s: %v", pending, err)
	case isQuestion:
		u.Message = fmt.Sprintf("%s; gave up waiting for %s%s", d.describeNeed(question), pending, d.rules.summary())
	case errors.Is(err, live.ErrEnded):
		outcome := "matched"
		if step, ok := errors.AsType[*StepError](err); ok && !step.Step.IsWait() {
			outcome = "could be taken"
		}
		u.Message = fmt.Sprintf("the program ended with status %d before %s %s%s", status, pending, outcome, d.rules.summary())
	case errors.Is(err, input.ErrNotShown):
		u.Message = fmt.Sprintf("%s was not sent, because the text of its --if is not on the screen", pending)
	case errors.Is(err, echo.ErrLostKeys):
		u.Message = fmt.Sprintf("%s: %v", pending, echo.ErrLostKeys)
	default:
		if step, ok := errors.AsType[*StepError](err); ok && step.Step.Origin != "" && statusOf(0, err) == StatusOwn {
			return fmt.Errorf("%s: %w", pending, err)
		}
		return err
	}
	u.Message += wait.OldTextRemark(err) + condition.Remark()
	if isQuestion {
		AddAdvice(u, d.rules.advice(question.Question))
	}
	u.Screen = d.ScreenExcerpt()
	if isMismatch {
		u.Diff = mismatch.Diff
	}
	return u
}

func (d *Driver) describeNeed(need *state.NeedsInput) string {
	if need.Question == "" {
		return "the program is waiting for input that no step or rule sends"
	}
	return "nothing answers the question " + d.records.Quote(need.Question)
}

// ScreenExcerpt returns the part of the screen that is shown after a failure, with secrets masked.
func (d *Driver) ScreenExcerpt() []string {
	ctx, cancel := context.WithTimeout(context.Background(), 0) // an incomplete frame is still waited for
	defer cancel()
	if !isLaidOut(d.Terminal.Frame(ctx, false).Screen) {
		return LastLines(d.Terminal.Excerpt(ctx, true))
	}
	return linesOf(d.Terminal.Excerpt(ctx, false))
}

// isLaidOut reports whether the program uses the whole screen, so that the cause of a failure may be on any
// row. Without the alternate screen, the evidence is a cursor that is hidden, or far above the last line.
func isLaidOut(shown screen.Screen) bool {
	linesBelow := len(screen.TrimBlank(shown.Lines)) - 1 - shown.Cursor.Row
	return shown.Alternate || !shown.Cursor.Visible || linesBelow >= shownLines/2
}

// LastLines returns the last lines of a screen's text that are not blank.
func LastLines(text string) []string {
	lines := linesOf(text)
	lines = lines[max(len(lines)-shownLines, 0):]
	for i, line := range lines {
		lines[i] = strings.TrimRight(fmt.Sprintf("%.*s", shownWidth, line), " ")
	}
	return lines
}

// linesOf returns the lines of a text that are not blank.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
