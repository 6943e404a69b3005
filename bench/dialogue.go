package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	// answerTimeout is how long a peer waits for one answer.
	answerTimeout = 30 * time.Second
	pollInterval  = 5 * time.Millisecond
)

// A dialogue is the steps to take with a program, once it shows its prompt. The last step waits for an answer.
type dialogue struct {
	program []string
	prompt  string
	steps   []step
}

type step struct {
	verb  verb
	value string
}

// A verb is spelled as in a script for ptycap.
type verb string

const (
	typeText verb = "send"
	pressKey verb = "key"
	waitFor  verb = "wait"
)

func ask(line, answer string) []step {
	return []step{{typeText, line}, {pressKey, "Enter"}, {waitFor, answer}}
}

// command runs the program without the caller's settings. With CI set, Ink draws only its last frame.
func (d dialogue) command() []string {
	env := []string{"env", "-u", "CI", "-u", "LESS", "-u", "FZF_DEFAULT_OPTS", "LC_ALL=C.UTF-8"}
	return slices.Concat(env, d.program)
}

func (d dialogue) fromPrompt() []step { return slices.Concat([]step{{waitFor, d.prompt}}, d.steps) }

func (d dialogue) lastAnswer() string { return d.steps[len(d.steps)-1].value }

// byPtycap asks for the tool at each run, because the build in use changes.
func (b *bench) byPtycap(tool func() string, d dialogue) runner {
	var script strings.Builder
	for _, s := range d.fromPrompt() {
		fmt.Fprintf(&script, "%s %q\n", s.verb, s.value)
	}
	return b.watched("ours", d, func() []string {
		file := b.write("dialogue", script.String())
		return append([]string{tool(), "-q", "--script", file, "--until", d.lastAnswer(), "--"}, d.command()...)
	})
}

// expectStart runs the program that its arguments name.
const expectStart = `
	set timeout %.0f
	set stty_init "rows 40 cols 120"
	set env(TERM) xterm-256color
	match_max -d 100000
	spawn -noecho {*}$argv
	expect_after timeout { exit 1 } eof { exit 1 }
`

// byExpect takes text whose braces are balanced, and no key but Enter.
func (b *bench) byExpect(d dialogue) runner {
	var script strings.Builder
	fmt.Fprintf(&script, expectStart, answerTimeout.Seconds())
	for _, s := range d.fromPrompt() {
		switch {
		case s.verb == typeText:
			fmt.Fprintf(&script, "send -- {%s}\n", s.value)
		case s.verb == waitFor:
			fmt.Fprintf(&script, "expect -ex {%s}\n", s.value)
		case s.value == "Enter":
			script.WriteString("send \\r\n")
		default:
			b.fail(fmt.Errorf("byExpect cannot press %s", s.value))
		}
	}
	script.WriteString("close\nwait\n")
	return b.watched("expect", d, func() []string {
		return append([]string{"expect", "--", b.write("dialogue.exp", script.String())}, d.command()...)
	})
}

// watched times a driver that copies the program's output to its own.
func (b *bench) watched(name string, d dialogue, command func() []string) runner {
	var watch stopwatch
	return runner{
		name: name,
		run: func(io.Writer) {
			watch = stopwatch{first: []byte(d.prompt), last: []byte(d.lastAnswer())}
			args := command()
			b.exec(noInput, &watch, args...)
			if watch.stopped.IsZero() {
				b.fail(fmt.Errorf("%q: the output has no %q", args, d.lastAnswer()))
			}
		},
		lap: func() time.Duration { return watch.stopped.Sub(watch.started) },
	}
}

// A stopwatch starts when one text is written to it, and stops at another.
type stopwatch struct {
	first, last      []byte
	started, stopped time.Time
	tail             []byte // of earlier writes, because a text may be split between two
}

func (w *stopwatch) Write(chunk []byte) (int, error) {
	now := time.Now()
	seen := slices.Concat(w.tail, chunk)
	if w.started.IsZero() && bytes.Contains(seen, w.first) {
		w.started = now
	}
	running := !w.started.IsZero() && w.stopped.IsZero()
	if running && bytes.Contains(seen, w.last) {
		w.stopped = now
	}
	keep := min(len(seen), max(len(w.first), len(w.last)))
	w.tail = seen[len(seen)-keep:]
	return len(chunk), nil
}

// byTmux runs a tmux command for each step, on a new server for each run.
// It takes no text that ends in a semicolon, which tmux reads as the end of a command.
func (b *bench) byTmux(d dialogue) runner {
	var socket string
	var took time.Duration
	return runner{
		name: "tmux",
		before: func() {
			// A server that was told to end may still hold its socket.
			socket = fmt.Sprint("tmux", time.Now().UnixNano())
			b.do(append(tmux(socket, "new-session", "-d", "-x", "120", "-y", "40"), d.command()...)...)
		},
		run: func(io.Writer) {
			b.pollTmux(socket, d.prompt)
			start := time.Now()
			for _, s := range d.steps {
				switch s.verb {
				case typeText:
					b.do(tmux(socket, "send-keys", "-l", "--", s.value)...)
				case pressKey:
					b.do(tmux(socket, "send-keys", s.value)...)
				case waitFor:
					b.pollTmux(socket, s.value)
				}
			}
			took = time.Since(start)
		},
		lap:   func() time.Duration { return took },
		after: func() { b.do(tmux(socket, "kill-server")...) },
	}
}

func (b *bench) pollTmux(socket, text string) {
	deadline := time.Now().Add(answerTimeout)
	for b.err == nil {
		screen := b.output(noInput, tmux(socket, "capture-pane", "-p")...)
		if strings.Contains(screen, text) {
			return
		}
		if time.Now().After(deadline) {
			b.fail(fmt.Errorf("tmux shows no %q after %v, but %.200q", text, answerTimeout, screen))
		}
		time.Sleep(pollInterval)
	}
}
