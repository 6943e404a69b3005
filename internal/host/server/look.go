package server

import (
	"context"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/session"
)

func awaitFirstPaint(ctx context.Context, program *session.Session, started time.Time) {
	ctx, cancel := context.WithDeadline(ctx, started.Add(firstPaint))
	defer cancel()
	_ = program.AwaitText(ctx) // a screen that stays blank is shown so
}

func awaitReaction(ctx context.Context, program *session.Session) {
	ctx, cancel := context.WithTimeout(ctx, reaction)
	defer cancel()
	program.AwaitReaction(ctx)
}

// awaitFrame returns the screen, as soon as it is not half drawn.
func awaitFrame(ctx context.Context, program *session.Session, scrollback bool) session.Frame {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return program.Frame(ctx, scrollback)
}

func look(ctx context.Context, program *session.Session, scrollback bool) wire.Response {
	response := describe(program, wire.Response{})
	frame := awaitFrame(ctx, program, scrollback)
	response.Snapshot = frame.Snapshot()
	response.Size = frame.Size
	response.Modes = frame.Modes
	return response
}

// visibleText returns the screen's text, which saves the client from playing a snapshot.
func visibleText(ctx context.Context, program *session.Session) string {
	return render.Text(awaitFrame(ctx, program, false).Screen)
}

// excerpt is visibleText for a message, which must show no secret.
func excerpt(ctx context.Context, program *session.Session) string {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return program.Excerpt(ctx, false)
}

// watch waits for what the request's Watch names, and returns the program's progress.
func watch(ctx context.Context, program *session.Session, request wire.Request) wire.Response {
	limited, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	var progress wire.Progress
	if after := request.Watch.After; after != nil {
		progress.Frame = program.AwaitChange(limited, *after)
	}
	if request.Watch.Reacted {
		progress.Behind = program.AwaitInputHandled(limited) != nil
	}
	if request.Watch.Reported {
		program.AwaitReportedScreen(limited)
	}
	reported := program.Progress()
	progress.Status = reported.Status
	progress.TurnEnded = reported.TurnEnded
	progress.GaveUp = reported.GaveUp
	progress.Tasks = reported.Tasks
	progress.Reports = reported.Reports
	progress.Listening = program.Listening()

	response := describe(program, wire.Response{Progress: &progress})
	if request.Scrollback {
		response.Snapshot = awaitFrame(ctx, program, true).Snapshot()
	}
	return response
}
