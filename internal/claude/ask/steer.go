package ask

import (
	"context"
	"errors"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
)

const (
	// maxEscapes limits the presses of Escape to stop a turn. At a sub-agent's dialog, the first press only denies the call.
	maxEscapes  = 4
	exitCommand = "/exit"
)

var errKeepsRunning = refusef("Escape did not stop the turn, probably because a sub-agent is running in the background; use --await or --end")

// Interrupt stops any turn in progress in the kept session, and returns once Claude Code is ready for a prompt.
func Interrupt(ctx context.Context, opts Options) error { return steer(ctx, opts, (*run).interrupt) }

// End ends the kept session as a person would, and removes it once Claude Code has run its SessionEnd hooks.
// Any session can be ended, whatever its flags and its folder.
func End(ctx context.Context, opts Options) error {
	opts.Args = nil
	opts.Dir = ""
	opts.LeaveBackground = true
	return steer(ctx, opts, (*run).end)
}

// steer runs act on an existing session, and reads no answer.
func steer(ctx context.Context, opts Options, act func(*run, context.Context, *keptSession) error) error {
	opts.Await = true
	opts.Policy = ""
	opts.Trust = false
	opts.Source = claude.FromScreen
	ctx, cancel := withTimeout(ctx, opts.Timeout)
	defer cancel()
	sessions, err := client.Open(folder.Default())
	if err != nil {
		return err
	}
	kept := &keptSession{client: sessions, id: opts.Keep}
	r := &run{Options: opts, terminal: kept}

	// A run that is waiting for the turn keeps the session reserved until the turn ends, so stop the turn first.
	if sessions.IsReserved(r.Keep) && r.open(ctx, kept) == nil {
		_ = r.stopTurn(ctx, kept) // act tries again once the session is reserved
	}
	release, err := sessions.Reserve(ctx, r.Keep)
	if err != nil {
		return err
	}
	defer release()
	return act(r, ctx, kept)
}

func (r *run) interrupt(ctx context.Context, kept *keptSession) error {
	if err := r.open(ctx, kept); err != nil {
		return err
	}
	if err := r.stopTurn(ctx, kept); err != nil {
		return err
	}
	// If a turn is stopped before Claude has said anything, Claude Code puts the prompt back in the input box.
	return r.clearDraft(ctx)
}

// stopTurn presses Escape until the input box is ready, but never at an idle box, where two presses would open a dialog.
func (r *run) stopTurn(ctx context.Context, kept *keptSession) error {
	for escapes := 0; ; escapes++ {
		for _, request := range r.plugin.Requests() {
			if request.Agent != "" { // a sub-agent may have no dialog for Escape to close
				_ = r.send(request, request.DenyAndStop()) // the hook may have exited
			}
		}
		end, err := r.awaitBox(ctx, kept)
		switch {
		case end == noEnding:
			return err
		case end == stalled, r.view.conversation.IsAtSetUp(): // Escape could make Claude Code exit here
			return refusef("Claude Code shows a screen that does not belong to a turn; see it with ptyctl -s %s screenshot", r.Keep)
		case r.onlyCommandsRun():
			return refusef("no turn is in progress, but commands are still running in the background; add --leave-background, or use --end")
		case escapes == maxEscapes:
			return errKeepsRunning
		}
		if err := kept.Act(ctx, keyStep("Escape")); err != nil {
			return err
		}
		hasStopped := func() bool { return r.boxState(kept) == boxReady || r.onlyCommandsRun() || r.showsOffer() }
		if _, err := r.pollUntil(ctx, maxKeyEffect, hasStopped); err != nil {
			return err
		}
		kept.AwaitReportedScreen(ctx)
	}
}

func (r *run) end(ctx context.Context, kept *keptSession) error {
	info, err := kept.client.Describe(r.Keep)
	if wire.IsClass(err, wire.NoSession) {
		return refusef("there is no session %s to end", r.Keep)
	}
	if err != nil {
		return err
	}
	if err := r.checkSession(info, kept.client); err != nil {
		return err
	}
	if info.State == client.Running {
		err := r.exit(ctx, kept)
		if _, hasExited := errors.AsType[*ExitError](kept.Failure()); err != nil && !hasExited {
			return err
		}
	}
	return kept.client.Kill(r.Keep)
}

// exit makes Claude Code exit normally. At a start-up dialog it does nothing, because there are no hooks to run yet.
func (r *run) exit(ctx context.Context, kept *keptSession) error {
	if err := r.open(ctx, kept); err != nil {
		return err
	}
	r.refresh(ctx)
	if r.view.conversation.IsAtSetUp() {
		return nil
	}
	if err := r.stopTurn(ctx, kept); err != nil && !errors.Is(err, errKeepsRunning) { // the input box still accepts /exit
		return err
	}
	if err := r.clearDraft(ctx); err != nil {
		return err
	}
	// The command is pasted, so that a session without the plugin can be ended too.
	inBox := action.New("if-regex", promptBox)
	if err := kept.Act(ctx, inBox, keyStep("Ctrl+U"), inBox, action.New("paste", boxText(exitCommand)), inBox, keyStep("Enter")); err != nil {
		return err
	}
	asksAboutWork := func() bool { return r.view.conversation.Dialog() != nil }
	if _, err := r.pollUntil(ctx, maxExitWait, asksAboutWork); err != nil {
		return err
	}
	err := errScreenChanged
	if asksAboutWork() {
		err = r.choose(ctx, "Exit and stop tasks|Exit anyway")
	}
	if errors.Is(err, errScreenChanged) {
		return refusef("Claude Code has not exited; see its screen with ptyctl -s %s screenshot, or end it with ptyctl -s %[1]s kill", r.Keep)
	}
	if err != nil {
		return err
	}
	return kept.Act(ctx, action.New("wait-exit", ""))
}
