package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/strip"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// convert turns Claude Code's terminal output into what --mode names.
func convert(raw []byte, mode string) ([]byte, error) {
	switch mode {
	case "stream":
		return stripEscapes(raw)
	case "screen":
		return renderScreen(raw)
	}
	return raw, nil
}

// stripEscapes returns the text in the order that it was written.
func stripEscapes(raw []byte) ([]byte, error) {
	var text bytes.Buffer
	filter := strip.NewWriter(&text, strip.Options{CR: strip.Drop, Spaces: true})
	_, err := filter.Write(raw)
	err = errors.Join(err, filter.End())
	return text.Bytes(), err
}

// renderScreen returns the text of the last screen, under all that has scrolled off it.
func renderScreen(raw []byte) ([]byte, error) {
	var evicted []screen.Line
	terminal, err := playback.Play(bytes.NewReader(raw), playback.Options{
		Terminal: term.Options{
			Scrollback: ask.Scrollback,
			Evicted:    func(line screen.Line) { evicted = append(evicted, line) },
		},
		Warn: func(string) {}, // the capture may have been cut anywhere
	})
	if err != nil {
		return nil, err
	}
	return render.Document(append(evicted, terminal.Scrollback()...), terminal.Screen(), render.Options{Format: "text"})
}

// pipeTo runs the user's own shell command. The capture is its stdin, and never a part of it.
func pipeTo(ctx context.Context, command string, captured []byte) error {
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	shell.Stdin = bytes.NewReader(captured)
	shell.Stdout = os.Stdout
	shell.Stderr = os.Stderr
	err := shell.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	if status, ok := shell.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return errors.Join(context.Cause(ctx), &cli.ExitError{Status: 128 + int(status.Signal())})
	}
	return &cli.ExitError{Status: shell.ProcessState.ExitCode()}
}
