package session

import (
	"context"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
)

// AwaitQuestion returns a *Question when the program stays at one that no rule answers.
func (s *Session) AwaitQuestion(ctx context.Context) error {
	if err := s.Sleep(ctx, state.SureQuestion/4); err != nil { // most runs are over by then, and need no poll
		return err
	}
	_, err := s.AwaitPrompt(ctx, func(state.Snapshot) string { return "" })
	return err
}

// AwaitEcho returns when the text since the last Enter has been echoed, or when it is clear that the program does
// not show it as it is. lines are those from the prompt's to the cursor's. If keys are missing, the error is ErrNotEchoed.
func (s *Session) AwaitEcho(ctx context.Context) (isHidden bool, lines func() []string, err error) {
	s.awaitReplyInTurn()
	var found echo.Result
	err = s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !o.Raw { // the terminal has the text whole, whatever it shows
			found, isHidden = echo.Result{}, !o.Echo
			return state.Over("the terminal is in canonical mode")
		}
		found = s.echo.Read(s.echoScreen())
		isHidden = found.State == echo.Hidden
		if found.State == echo.Confirmed && (o.IsIdle || o.WaitsWithoutTimer()) {
			return state.Over("it has echoed the text")
		}
		timeout := found.Timeout(o.WaitsWithoutTimer() && !s.mayRelay(o))
		if o.MayWait() && (o.IsIdle && o.Idle >= timeout || !o.Unread && o.Silent >= echo.LongTimeout) {
			return state.Over("it has not echoed the text as it was typed")
		}
		return state.NotYet("the text has yet to be echoed")
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.echo.Accept()
	if err == nil && (found.LacksKeys() || found.IsShorter) {
		err = ErrNotEchoed
	}
	return isHidden, func() []string {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.echo.Lines(s.echoScreen())
	}, err
}
