package session

import (
	"errors"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
)

func TestAQuestionEndsTheWaitForAPrompt(t *testing.T) {
	for _, c := range []struct {
		name       string
		mode       child.Discipline
		waitsAs    child.Activity
		text       string
		isQuestion bool
	}{
		{"read -p", lineMode, inPlainRead, "Which one: ", true},
		{"a question on a line of its own", lineMode, inPlainRead, "Continue?\r\n", true},
		{"read -n1", rawMode, inPlainRead, "Overwrite [y/N] ", true},
		{"sudo, which is hidden", noEcho, unseen, "[sudo] password for ada: ", true},
		{"a pager on macOS", rawMode, onMacOS, "--More--", true},
		{"ssh watches stdin while its command works", lineMode, inRead, "Copying: ", false},
		{"docker run -i reads while its command works", lineMode, inPlainRead, "step 1\r\n", false},
		{"a thread of the JVM reads keys while another works", rawMode, inPlainRead, "Compiling ", false},
		{"cat", lineMode, child.Activity{Known: true, Waiting: child.Yes, OnlyReads: true, ReadsAlone: true}, "\r\n", true},
		{"a command sleeps", lineMode, asleep, "Ready? ", false},
		{"a command pauses on macOS", lineMode, onMacOS, "Copying: ", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.setMode(c.mode)
				p.say(c.text)
				p.spend(10*time.Second, c.waitsAs)
				p.say("\r\n$ ")
				p.listen()
			}, func(r *rig) {
				_, err := wait.Prompt(r.ctx, r.Terminal, func(at state.Snapshot) string { return map[string]string{"$ ": "it is the prompt"}[at.Before] })
				question, isQuestion := errors.AsType[*state.NeedsInput](err)
				if isQuestion != c.isQuestion || isQuestion && question.Question != strings.TrimSpace(c.text) {
					t.Errorf("after %v: got %v", r.program.age(), err)
				}
			})
		})
	}
}

func TestARuleTypesASecretOnlyAtItsQuestion(t *testing.T) {
	for _, c := range []struct {
		name    string
		mode    child.Discipline
		text    string
		isAsked bool
	}{
		{"the same line", noEcho, "Password: ", true},
		{"the line above", noEcho, "Password:\r\n", true},
		{"its field is below", noEcho, "Password:\r\n> ", true},
		{"a form", rawMode, "\x1b[?1049hPassword:\r\n\r\n[    ]  OK", true},
		{"a prompt has followed", rawMode, "Password: change it\r\n$ ", false},
		{"another question has", noEcho, "Password: change it\r\n[sudo] password for ada: ", false},
		{"an editor's field is below", rawMode, "Password:\r\n> ", true},
		{"prose, and then a bare prompt", rawMode, "Password: expires in 3 days\r\n> ", false},
		{"a shell in tmux", rawMode, "\x1b[?1049hPassword: change it\r\n$ ", false},
		{"far output pauses", rawMode, "Password: changed, restarting ", false},
		{"it is gone", rawMode, "Password: \r\x1b[K$ ", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			first, rest, _ := strings.Cut(c.text, ":")
			var opts Options
			opts.Triggers = []live.Trigger{{Pattern: (&rig{t: t}).pattern("Password:")}}
			driveWith(t, opts, func(p *scripted) {
				p.setMode(c.mode)
				p.locked(func() { p.relays = true })
				p.say(first + ":")
				p.spend(time.Second, asleep)
				p.say(rest)
				p.listen()
			}, func(r *rig) {
				_, err := r.Terminal.NextTrigger(r.ctx)
				r.must(err)
				err = r.Keyboard.Send(r.ctx, input.Sending{Answer: true}, input.Secret("plum"))
				wasSent := len(r.program.allArrivals()) > 0
				if wasSent != c.isAsked || errors.Is(err, input.ErrNotAsked) == c.isAsked {
					t.Errorf("got %v, and the writes %v", err, r.program.allArrivals())
				}
			})
		})
	}
}

func TestALineArrivesWholeOrFails(t *testing.T) {
	line := "set k " + strings.Repeat("a", 50)
	breakAt := func(col int, with string) func(string) string {
		return func(keys string) string { return keys[:col] + with + keys[col:2*col] + with + keys[2*col:] }
	}
	for _, c := range []struct {
		name    string
		show    func(keys string) string
		delay   time.Duration
		arrives bool
	}{
		{"as it is", asTyped, 0, true},
		{"over a slow link", asTyped, 700 * ms, true},
		{"broken with CR LF", breakAt(20, "\r\n"), 0, true},
		{"drawn over itself on a narrow console", breakAt(20, " \r"), 0, true},
		{"scrolled sideways", func(keys string) string { return "\r<" + keys[30:] }, 0, true},
		{"masked", func(keys string) string { return strings.Repeat("*", len(keys)) }, 0, true},
		{"not shown", func(string) string { return "" }, 0, true},
		{"cut", func(keys string) string { return keys[:40] }, 0, false},
		{"cut, over a slow link", func(keys string) string { return keys[:40] }, 700 * ms, false},
		{"drawn again without a key that asks for help", func(keys string) string { return keys + "\r\nhelp\r\ndb> " + keys[:4] + keys[5:] }, 0, false},
		{"with a key lost", func(keys string) string { return keys[:1] + keys[2:] }, 0, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.locked(func() { p.relays = c.delay > 0 })
				p.say("db> ")
				keys := p.read()
				p.spend(c.delay, inRead)
				p.say("\x1b[m" + c.show(keys))
				p.listen()
			}, func(r *rig) {
				r.must(r.Keyboard.Send(r.ctx, input.Sending{}, input.Paste(line)))
				isHidden, err := wait.Echo(r.ctx, r.Terminal)
				if errors.Is(err, echo.ErrLostKeys) == c.arrives || isHidden != (c.show(line) == "") {
					t.Errorf("got %v, and isHidden is %t", err, isHidden)
				}
			})
		})
	}
}

func TestAPromptDoesNotCountWhileWorkIsReported(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("\x1b]7501;state=working\x07$ ")
		p.spend(10*time.Second, inRead)
		p.say("\x1b]7501;state=idle\x07")
		p.listen()
	}, func(r *rig) {
		_, err := wait.Prompt(r.ctx, r.Terminal, func(state.Snapshot) string { return "it is the prompt" })
		r.must(err)
		r.wantAge(10 * time.Second)
	})
}

func TestARuleChecksItsQuestionAgainJustBeforeItTypesASecret(t *testing.T) {
	opts := Options{Triggers: []live.Trigger{{Pattern: (&rig{t: t}).pattern("Password:")}}}
	driveWith(t, opts, func(p *scripted) {
		p.setMode(lineMode) // pacing gives such a program time to turn the echo off
		p.say("Password: ")
		p.spend(echo.ShortTimeout/2, inPlainRead)
		p.say("timed out\r\n$ ")
		p.listen()
	}, func(r *rig) {
		_, err := r.Terminal.NextTrigger(r.ctx)
		r.must(err)
		err = r.Keyboard.Send(r.ctx, input.Sending{Answer: true}, input.Secret("plum"))
		if !errors.Is(err, input.ErrNotAsked) || len(r.program.allArrivals()) > 0 {
			t.Errorf("got %v, and the writes %v", err, r.program.allArrivals())
		}
	})
}

func TestAPromptWaitsOutTheGapsOfASerialLine(t *testing.T) {
	drive(t, func(p *scripted) {
		p.locked(func() { p.relays = true })
		p.say("# ")
		p.read()
		for _, b := range "\r\nspeed\r\n# a comment\r\n# " {
			p.spend(20*ms, inRead)
			p.say(string(b))
		}
		p.listen()
	}, func(r *rig) {
		r.send(r.key("Enter"))
		_, err := wait.Prompt(r.ctx, r.Terminal, func(at state.Snapshot) string {
			return map[bool]string{true: "it is the prompt"}[at.Before == "# " && at.Line > 0]
		})
		r.must(err)
		r.wantText("#\nspeed\n# a comment\n#")
	})
}
