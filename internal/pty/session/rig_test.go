package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

const (
	ms = time.Millisecond
	// timeLimit outlasts every limit in timing.go.
	timeLimit = 4 * state.MaxStart
	// lateness is how long after the event a session may act: it polls,
	// and may need one poll to see a change and one to confirm it.
	lateness = 2 * state.MaxPoll

	clearScreen = "\x1b[H\x1b[2J"
	beginUpdate = "\x1b[?2026h"
	endOfUpdate = "\x1b[?2026l"
	escape      = "\x1b"
)

// The limits that packages live and input are expected to keep.
const (
	maxUpdate       = 2 * time.Second
	maxComputing    = 5 * time.Second
	maxBeforeSignal = 500 * ms
	maxAfterLimit   = 50 * ms
	maxTyped        = 4096
	maxBatch        = 256
	maxRaised       = 1024
)

// A rig is a session of 5 rows by 40 columns, with a scripted program.
type rig struct {
	*Session
	t       *testing.T
	ctx     context.Context
	program *scripted
	notices []string
}

// drive runs a test against a script, in a bubble of their own.
func drive(t *testing.T, script func(*scripted), test func(*rig)) {
	t.Helper()
	driveWith(t, Options{}, script, test)
}

func driveWith(t *testing.T, opts Options, script func(*scripted), test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
		defer cancel()
		opts.Size = screen.Size{Rows: 5, Cols: 40}
		r := &rig{t: t, ctx: ctx, program: play(script)}
		r.Session = open(r.program, opts)
		defer func() {
			_, err := r.Stop(child.Grace{})
			r.must(err)
		}()
		test(r)
	})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("after %v: %v; the screen is %q", r.program.age(), err, r.text())
	}
}

func (r *rig) key(name string) input.Input {
	r.t.Helper()
	key, err := keys.Parse(name)
	r.must(err)
	return input.Key(key)
}

func (r *rig) pattern(text string) match.Pattern {
	r.t.Helper()
	pattern, err := match.Literal(text)
	r.must(err)
	return pattern
}

func (r *rig) send(inputs ...input.Input) {
	r.t.Helper()
	note := func(message string) { r.notices = append(r.notices, message) }
	r.must(r.Keyboard.Send(r.ctx, input.Sending{Notice: note}, inputs...))
}

func (r *rig) wait(text string) {
	r.t.Helper()
	r.must(r.tryWait(text))
}

func (r *rig) tryWait(text string) error {
	_, err := wait.Text(r.ctx, r.Terminal, r.pattern(text), 0)
	return err
}

func (r *rig) tryExpect(text string) error {
	_, err := wait.NewText(r.ctx, r.Terminal, r.pattern(text))
	return err
}

// text returns the next whole frame.
func (r *rig) text() string {
	return strings.TrimRight(render.Text(r.Terminal.Frame(r.ctx, false).Screen), "\n")
}

func (r *rig) wantText(want string) {
	r.t.Helper()
	if got := r.text(); got != want {
		r.t.Errorf("the screen is %q, not %q", got, want)
	}
}

func (r *rig) wantTimeout(err error) {
	r.t.Helper()
	if !errors.Is(err, context.DeadlineExceeded) {
		r.t.Errorf("after %v: got %v, not a timeout; the screen is %q", r.program.age(), err, r.text())
	}
}

// wantReads checks what the program gets in each read, once it has had time for them all.
func (r *rig) wantReads(want ...string) {
	r.t.Helper()
	time.Sleep(state.MaxStart)
	if got := r.program.allReads(); !slices.Equal(got, want) {
		r.t.Errorf("the program read %q, not %q", got, want)
	}
}

// wantNotice checks that there was one notice, which has the text, or none if that is "".
func (r *rig) wantNotice(text string) {
	r.t.Helper()
	isRight := len(r.notices) == 0
	if text != "" {
		isRight = len(r.notices) == 1 && strings.Contains(r.notices[0], text)
	}
	if !isRight {
		r.t.Errorf("the notices are %q; want %q", r.notices, text)
	}
}

// sentAt returns the program's age when the session first wrote data.
func (r *rig) sentAt(data string) time.Duration {
	r.t.Helper()
	all := r.program.allArrivals()
	at := slices.IndexFunc(all, func(a delivery) bool { return a.data == data })
	if at < 0 {
		r.t.Fatalf("%q is not among the writes %v", data, all)
	}
	return all[at].at
}

// wantGap checks the time between two writes.
func (r *rig) wantGap(first, second string, want time.Duration) {
	r.t.Helper()
	r.wantTime("the gap between the inputs", r.sentAt(second)-r.sentAt(first), want)
}

// wantAge checks for how long the program has been running.
func (r *rig) wantAge(want time.Duration) {
	r.t.Helper()
	r.wantTime("the time since the start", r.program.age(), want)
}

// wantTime allows nothing early, and little that is late.
func (r *rig) wantTime(what string, got, want time.Duration) {
	r.t.Helper()
	late := min(lateness, want/2+2*state.MinPoll) // the first polls are close together
	if got < want || got > want+late {
		r.t.Errorf("%s is %v, not %v to %v", what, got, want, want+late)
	}
}
