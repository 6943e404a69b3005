package server

import (
	"context"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/wait"
)

func awaitFirstPaint(ctx context.Context, terminal *live.Terminal, started time.Time) {
	ctx, cancel := context.WithDeadline(ctx, started.Add(firstPaint))
	defer cancel()
	_ = wait.AnyText(ctx, terminal) // a screen that stays blank is returned blank
}

func awaitReaction(ctx context.Context, terminal *live.Terminal) {
	ctx, cancel := context.WithTimeout(ctx, reaction)
	defer cancel()
	wait.Reaction(ctx, terminal)
}

// awaitFrame returns the screen as soon as a frame is complete.
func awaitFrame(ctx context.Context, terminal *live.Terminal, scrollback bool) live.Frame {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return terminal.Frame(ctx, scrollback)
}

func look(ctx context.Context, terminal *live.Terminal, scrollback bool) wire.Response {
	response := describe(terminal, wire.Response{})
	frame := awaitFrame(ctx, terminal, scrollback)
	if !scrollback { // a capture is exact, and a screenshot is masked
		frame.Screen, _ = terminal.Masked(frame.Screen)
		response.Notices = exitNotice(terminal)
	} else if notice := terminal.DroppedNotice(); notice != "" {
		response.Notices = append(response.Notices, notice)
	}
	response.Snapshot = frame.Snapshot()
	response.Size = frame.Size
	response.Modes = frame.Modes
	if waiting := terminal.Snapshot().IsWaiting(); waiting != child.Unsure || response.ExitCode != nil {
		response.Waiting = new(waiting == child.Yes && response.ExitCode == nil)
	}
	return response
}

// exitNotice returns a warning that the screen is the last one if the program has exited, and otherwise nil.
func exitNotice(terminal *live.Terminal) []string {
	if _, hasExited := terminal.ExitStatus(); hasExited {
		return []string{terminal.Condition().LastScreenNotice()}
	}
	return nil
}

// visibleText returns the screen's text with secrets masked, so that the client need not decode a snapshot.
func visibleText(ctx context.Context, terminal *live.Terminal) string {
	masked, _ := terminal.Masked(awaitFrame(ctx, terminal, false).Screen)
	return render.Text(masked)
}

// excerpt is visibleText for an error message, which must show no secret.
func excerpt(ctx context.Context, terminal *live.Terminal) string {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return terminal.Excerpt(ctx, false)
}

// watch waits for what the request's Watch names, and returns the program's progress.
func watch(ctx context.Context, terminal *live.Terminal, request wire.Request) wire.Response {
	limited, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	var progress wire.Progress
	if after := request.Watch.After; after != nil {
		progress.Frame = terminal.AwaitChange(limited, *after)
	}
	if request.Watch.Reacted {
		progress.Behind = wait.InputHandled(limited, terminal) != nil
	}
	if request.Watch.Reported {
		wait.ReportedScreen(limited, terminal)
	}
	reported := terminal.Report()
	progress.Status = reported.Status
	progress.TurnEnded = reported.TurnEnded
	progress.GaveUp = reported.GaveUp
	progress.Tasks = reported.Tasks
	progress.Reports = reported.Reports
	progress.Listening = terminal.Listening()

	response := describe(terminal, wire.Response{Progress: &progress})
	if request.Scrollback {
		response.Snapshot = awaitFrame(ctx, terminal, true).Snapshot()
	}
	return response
}
