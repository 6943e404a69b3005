package capture

import (
	"errors"
	"slices"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// hint returns advice on the option that helps with a failure, or "".
func (r *run) hint(err error) string {
	need, isQuestion := errors.AsType[*state.NeedsInput](err)
	step, isInStep := errors.AsType[*drive.StepError](err)
	_, isStepTimeout := errors.AsType[*drive.StepTimeout](err)
	isTimeout := errors.Is(err, drive.ErrTimeout)
	isRunTimeout := isTimeout && !isStepTimeout
	_, isMismatch := errors.AsType[*action.Mismatch](err)
	looksForText := isInStep && step.Step.Has(action.LooksForText)
	const (
		forMismatch = "check that the screen size is the same, or run with --update if the change is intended"
		compareText = "compare the step's text with the screen below (matching is case-sensitive)"
	)
	switch {
	case isMismatch && isRunTimeout:
		return forMismatch + "; to fail sooner, put --step-timeout before the check"
	case isMismatch:
		return forMismatch
	case isQuestion && r.Piped: // with --pipe, no input can reach the terminal on which the program asks
		return "to answer it, use --dev-tty in place of --pipe"
	case isQuestion && len(r.Steps)+len(r.Rules) == 0 && slices.ContainsFunc(r.Args, action.IsFlag):
		return "options after the program's name are passed to the program, so put steps and rules before it"
	case isQuestion && r.SharesStdin():
		return "answer it with --once TEXT --do 'line-env NAME', or with the step --line-env NAME if the question is not written to /dev/tty"
	case errors.Is(err, live.ErrEnded) && r.DevTTY:
		return "with --dev-tty, steps see only /dev/tty, so remove that option if the program uses stdin and stdout"
	case errors.Is(err, live.ErrEnded) && isInStep && !step.Step.IsWait():
		return "--optional-steps allows the program to exit early"
	case isQuestion && r.isAwaitingEnd:
		return "send input with a step or a rule, or end the capture at this screen with --until or --idle"
	case isQuestion && need.Question != "" && looksForText:
		return compareText + ", answer the question with a step or a rule, or add --idle 0 if the question times out by itself"
	case isQuestion && need.Question != "":
		return "answer it with a step or with a rule such as --on TEXT --do 'line y', or add --idle 0 if the question times out by itself"
	case isQuestion:
		return "compare the step with the screen below, send the missing input, or add --idle 0 if the program will continue without input"
	case isTimeout && r.Until != nil && r.Idle != nil && *r.Idle > 0:
		return "a longer --idle or --timeout allows more time"
	case isTimeout && r.isAwaitingEnd && r.Until == nil && r.Has(action.WholeScreen):
		return "all steps were done; to end the run after them, add --exit 0"
	case isTimeout && r.isAwaitingEnd && r.driver.Terminal.Listening():
		return "--until or --idle ends the capture of a program that does not exit, and --timeout allows more time"
	case isStepTimeout && looksForText:
		return compareText + ", or allow more time with --step-timeout"
	case isRunTimeout && looksForText:
		return compareText + ", or allow more time with --timeout"
	case isRunTimeout && isInStep && r.driver.Terminal.Listening():
		return "if the screen below shows a question, answer it with a step or a rule; otherwise --timeout allows more time"
	case isRunTimeout:
		return "--timeout allows more time"
	}
	return ""
}
