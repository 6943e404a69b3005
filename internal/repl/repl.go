// Package repl makes a filter of a program with a prompt: commands go in, and each one's output comes out.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
)

// maxLeaving is how long the program gets to end by itself at the end of the commands.
const maxLeaving = 5 * time.Second

// environment comes before the caller's --env. Each variable keeps something that is not output out of the way.
var environment = slices.Concat(capture.NoPagers, []string{
	"PROMPT_EOL_MARK=", // zsh draws it after output that lacks its last newline
})

// Options describe a run.
type Options struct {
	child.Spec
	Rules []action.Rule
	// Prompt is nil to take the first that the program shows.
	Prompt *regexp.Regexp
	// Timeout is for each command, and for the first prompt; 0 is none.
	Timeout time.Duration

	// Commands yields each command, and is closed after the last.
	Commands <-chan string
	Output   io.Writer
	JSON     bool
	// Records ends each command's output with NUL.
	Records bool
	Notice  func(message string)
}

type run struct {
	Options
	session *session.Session
	prompt  prompt
	output  *output
	pending string // what the run is waiting for
}

// Run returns 0 after the last command, or the program's status if that command
// has ended it. Otherwise it fails, and has written the output so far.
func Run(ctx context.Context, opts Options) (status int, err error) {
	r := &run{Options: opts, prompt: prompt{re: opts.Prompt}, output: newOutput(opts)}
	opts.Env = slices.Concat(environment, opts.Env)
	if strings.HasSuffix(opts.Args[0], "gdb") { // it has a pager of its own, which only this turns off
		opts.Env = slices.Insert(opts.Env, 0, "INSIDE_EMACS=1")
	}
	secrets := new(secret.Set)
	for _, a := range (&action.Plan{Rules: opts.Rules}).All() {
		secrets.Add(a.Secret())
	}
	r.session, err = session.Start(session.Options{Spec: opts.Spec, Output: r.output, Finished: r.output.scrolled, KeepBlanks: true, Secrets: secrets})
	if err != nil {
		return 0, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	runner := &action.Runner{Session: r.session, Notice: func(a action.Action, message string) { opts.Notice(fmt.Sprintf("%v: %s", a, message)) }}
	rules := capture.StartRules(ctx, runner, opts.Rules, fail)

	status, err = r.converse(ctx)
	asks := errors.Is(err, capture.ErrTimeout) && r.session.Listening()
	r.session.Cut()
	err = cmp.Or(rules.Finish(), err)
	stopErr := r.session.Stop(child.DefaultGrace)
	writeErr := r.finishOutput(err, asks)
	if writeErr != nil {
		return 0, writeErr
	}
	return status, cmp.Or(capture.Explain(r.session, rules, err, r.pending, opts.Timeout), stopErr)
}

// finishOutput writes what there is of a command that has not reached its prompt.
// If the program asks for input, the cursor's line is a prompt, even if an unknown one.
func (r *run) finishOutput(cause error, asks bool) error {
	written := make(chan error, 1)
	go func() { // ends with the process, if the reader never reads again
		<-r.session.Drained()
		var end *session.Cursor
		at := r.session.Cursor()
		if start, isUp := r.prompt.find(at.Before); (isUp || asks) && at.Before != "" {
			end = new(r.endOfOutput(at, start))
		}
		written <- cmp.Or(r.session.OutputErr(), r.output.finish(r.session, end, cause == nil))
	}()
	var limit <-chan time.Time
	if cause != nil {
		limit = time.After(capture.LastWrite)
	}
	select {
	case err := <-written:
		return err
	case <-limit:
		return nil
	}
}

func (r *run) converse(ctx context.Context) (status int, err error) {
	r.pending = "a prompt; if the screen shows one, give it with --prompt"
	err = r.within(ctx, r.awaitFirstPrompt)
	for number := 1; err == nil || errors.Is(err, session.ErrEnded); number++ {
		var command string
		var more bool
		select {
		case command, more = <-r.Commands:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
		status, ended := r.session.ExitStatus()
		switch {
		case ended && more:
			return 0, capture.Failure(fmt.Errorf("the program ended with status %d, before command %d (%.60q) could be sent", status, number, command))
		case ended || err != nil:
			return status, nil
		case !more:
			if err := r.checkLastPrompt(); err != nil {
				return 0, err
			}
			return 0, r.leave(ctx)
		}
		r.pending = fmt.Sprintf("the prompt %s after command %d (%.60q); if it is another, give both with --prompt", r.prompt.describe(), number, command)
		err = r.within(ctx, func(ctx context.Context) error { return r.ask(ctx, command) })
		if errors.Is(err, session.ErrEnded) {
			<-r.session.Drained()
			if failure := cmp.Or(r.session.OutputErr(), r.output.finish(r.session, nil, true)); failure != nil {
				return 0, failure
			}
		}
	}
	return 0, err
}

// within applies the timeout, which does not count the time spent waiting for the reader of the output.
func (r *run) within(ctx context.Context, do func(context.Context) error) error {
	if r.Timeout == 0 {
		return do(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	start, blocked := time.Now(), r.output.blocked.Total()
	go func() { // ends with ctx
		const leastWait = 10 * time.Millisecond
		for left := r.Timeout; left > 0; left = r.Timeout - time.Since(start) + r.output.blocked.Total() - blocked {
			select {
			case <-time.After(max(left, leastWait)):
			case <-ctx.Done():
				return
			}
		}
		cancel(capture.ErrTimeout)
	}()
	return do(ctx)
}

func (r *run) awaitFirstPrompt(ctx context.Context) error {
	at, err := r.session.AwaitPrompt(ctx, func(c session.Cursor) bool { return r.prompt.isFirst(c.Before) })
	r.prompt.learn(at.Before)
	r.prompt.above, _ = r.output.raw.promptAbove()
	return err
}

// ask sends one command, and writes its output. Several lines go as one paste where
// the program takes that. Otherwise each goes when the program waits again, whatever its prompt.
//
// Blank lines at the end go only to close a block, as Python needs. In a paste they
// would put the output on the echo's last line, and at gdb's prompt they repeat the command.
func (r *run) ask(ctx context.Context, command string) error {
	text, blanks := cutBlankLines(command)
	lines := []string{text}
	if !r.session.Modes().BracketedPaste {
		lines = strings.Split(text, "\n")
	}
	lastText, before := len(lines)-1, r.prompt.last
	lines = append(lines, blanks...)
	r.output.begin(command)
	for i, line := range lines {
		entered, err := r.enter(ctx, line)
		if err != nil {
			return err
		}
		isLast := i == len(lines)-1
		at, err := r.session.AwaitPrompt(ctx, func(c session.Cursor) bool {
			_, isUp := r.prompt.find(c.Before)
			asksForMore := !isLast && strings.TrimSpace(c.Before) != ""
			return c != entered && (isUp || asksForMore || i < lastText)
		})
		if err != nil {
			return err
		}
		start, isUp := r.prompt.find(at.Before)
		if isUp {
			r.prompt.last = at.Before[start:]
		}
		if r.output.raw.usedAlternate() {
			return capture.Failure(fmt.Errorf("%.60q drew on the alternate screen, which is not output; turn off its pager, or use ptycap", command))
		}
		end := r.endOfOutput(at, start)
		if isLast || i >= lastText && isUp && r.prompt.last == before {
			return r.output.finish(r.session, &end, true)
		}
		r.output.take(r.session, &end)
	}
	return nil
}

func cutBlankLines(command string) (text string, blanks []string) {
	lines := strings.Split(command, "\n")
	n := len(lines)
	for n > 1 && strings.TrimSpace(lines[n-1]) == "" {
		n--
	}
	return strings.Join(lines[:n], "\n"), lines[n:]
}

// endOfOutput returns where a prompt begins, given where its last line does.
// It has lines above that only if the first prompt had as many.
func (r *run) endOfOutput(at session.Cursor, start int) session.Cursor {
	end := session.Cursor{Line: at.Line, Before: at.Before[:start]}
	above, top := r.output.raw.promptAbove()
	if above == 0 || above != r.prompt.above {
		return end
	}
	r.session.Lines(func(line match.Line) {
		if line.Number != at.Line-above {
			return
		}
		if output, found := strings.CutSuffix(strings.TrimRight(session.WithBlanks(line.Text), " "), top); found {
			end = session.Cursor{Line: line.Number, Before: output}
		}
	})
	return end
}

// enter sends a line, and returns where the cursor was just before its Enter.
func (r *run) enter(ctx context.Context, line string) (session.Cursor, error) {
	prompt := r.session.Cursor()
	entered := prompt
	if err := r.write(ctx, prompt.Before, line); err != nil {
		return entered, err
	}
	how := session.Sending{Brisk: true, BeforeWrite: func(c session.Cursor) {
		entered = c
		r.output.expect(echo{prompt: prompt.Before, shown: c, sent: line})
	}}
	err := r.session.Send(ctx, how, session.Key(keys.Enter))
	return entered, err
}

// checkLastPrompt objects if the commands have ended in the middle of one.
func (r *run) checkLastPrompt() error {
	switch p := &r.prompt; {
	case !p.hasChanged():
	case continuation.MatchString(p.last):
		return capture.Failure(fmt.Errorf("stdin ended at the continuation prompt %q, so the last command has not run; complete it, as with a blank line or a semicolon", p.last))
	default:
		r.Notice(r.session.Mask(fmt.Sprintf("stdin ended at the prompt %q, not %q; if that asks for more, the last command has not run", p.last, p.first)))
	}
	return nil
}

// leave ends the program as a person would, so that it can save its work.
func (r *run) leave(ctx context.Context) error {
	leaving, cancel := context.WithTimeout(ctx, maxLeaving)
	defer cancel()
	ctrlD, _ := keys.Parse("Ctrl+D")
	if r.session.Send(leaving, session.Sending{Brisk: true}, session.Key(ctrlD)) == nil {
		r.session.AwaitReaction(leaving)
		_, _ = r.session.AwaitPrompt(leaving, func(session.Cursor) bool { return true }) // one that stays is hung up on
	}
	return context.Cause(ctx)
}
