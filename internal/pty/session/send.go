package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terminal-capture/internal/pty/match"
)

const (
	// maxTyped is the longest text, in bytes, that is typed key by key. Of a longer
	// one, which is data, only the first key goes alone.
	maxTyped = 4096
	// minTyped is how much of a shorter text is typed key by key, however slow the program.
	minTyped = 100
)

// ErrNotShown means that input was not sent, because its condition is not on the screen.
var ErrNotShown = errors.New("the text is not on the screen")

// ErrNotEchoed means that input was not sent, because the program, which was echoing, has not shown all of the text before it.
var ErrNotEchoed = errors.New("the program has shown only a part of the text that was typed, so nothing more was sent; " +
	"if it loses keys, give --type-delay")

// errAlerted means that an alert has come up just as input was about to go.
var errAlerted = errors.New("an alert comes first")

// Sending says how to send.
type Sending struct {
	// Only, if set, must be on the screen at the moment that the first input goes.
	Only *match.Pattern
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// SkipPauses is for a program that is known to take a paste, and Enter straight after
	// it. It skips the pauses before Enter and before a new input.
	SkipPauses bool
	// BeforeWrite, if set, is called as each input goes. It must not use the session.
	BeforeWrite func()
	// Answer means that the input answers an alert. Other input waits until no alert is open.
	Answer bool
	// Notice, if set, is told when the input may not arrive as it was meant.
	Notice func(message string)
}

func (how Sending) notice(message string) {
	if how.Notice != nil {
		how.Notice(message)
	}
}

// Send sends inputs in order, each once the program has dealt with the one before.
func (s *Session) Send(ctx context.Context, how Sending, inputs ...Input) error {
	if len(inputs) == 1 && inputs[0].kind == forwarded {
		return s.forward(ctx, inputs[0].text)
	}
	for {
		if _, fatal := s.FatalAlert(); fatal && how.Answer {
			return errAlerted
		}
		if !how.Answer {
			if err := s.AwaitAnswered(ctx); err != nil {
				return err
			}
		}
		if err := s.sendInTurn(ctx, how, inputs); !errors.Is(err, errAlerted) {
			return err
		}
	}
}

// forward sends what a person has typed. It does not wait its turn, so that a person can interrupt a script.
func (s *Session) forward(ctx context.Context, text string) error {
	typed := stroke{Input: Text(text), first: true, part: text, discipline: s.program.Discipline()}
	s.mu.Lock()
	s.markScreen()
	s.reports.mark()
	s.noteStroke(typed)
	s.mu.Unlock()
	if s.reading.Err() != nil {
		return ErrEnded
	}
	return s.transmit(ctx, text)
}

// sendInTurn waits for any other Send to finish, and then sends the inputs.
func (s *Session) sendInTurn(ctx context.Context, how Sending, inputs []Input) error {
	if err := s.keyboard.turn.acquire(ctx); err != nil {
		return err
	}
	defer s.keyboard.turn.release()
	isForRule := how.Answer
	for _, input := range inputs {
		if input.secret {
			s.secrets.Add(input.text)
		}
		input.isAnswer = isForRule
		if err := s.sendOne(ctx, how, input); err != nil {
			return err
		}
		// Once the first has gone, neither a condition nor an alert comes between them.
		how.Only = nil
		how.Answer = true
	}
	return nil
}

// sendOne sends a key, a click or a paste at once, and a text in parts.
func (s *Session) sendOne(ctx context.Context, how Sending, input Input) error {
	rest := input.text
	stopTyping := time.Now().Add(maxTyping)
	for first := true; first || rest != ""; first = false {
		isSlow := len(input.text)-len(rest) >= minTyped && time.Now().After(stopTyping)
		next := stroke{Input: input, first: first, part: NextKey(rest)}
		start := time.Now()
		holding, account := s.withAccount(ctx)
		method, err := s.ready(holding, how, &next, rest, isSlow)
		if err != nil {
			return err
		}
		heldFor := time.Since(start)
		if err := s.sendStroke(ctx, how, next); err != nil {
			return err
		}
		s.traceStroke(next, heldFor, method, account)
		rest = rest[len(next.part):]
		if how.TypeDelay > 0 {
			if err := s.Sleep(ctx, how.TypeDelay); err != nil {
				return err
			}
		}
	}
	return nil
}

// ready waits until a stroke can go, and gives it as much of the rest of its text as goes with it. It may say why that much.
func (s *Session) ready(ctx context.Context, how Sending, next *stroke, rest string, isSlow bool) (method string, err error) {
	hold := s.hold
	if next.secret && next.isAnswer && next.first {
		hold = s.holdWhileAsked
	}
	facts, err := hold(ctx, how, *next)
	if err != nil {
		return "", err
	}
	next.discipline = facts.Discipline
	next.findsIdle = facts.IsIdle && facts.WaitsWithoutTimer() && (!next.submits() || !s.program.Relays())
	switch {
	case next.kind != typed:
		next.part = rest
	case how.TypeDelay > 0: // key by key, whatever the length and the mode
	case len(next.text) > maxTyped && !next.first:
		next.part = rest
	case isSlow:
		next.part = rest
		how.notice("typing was taking long, so the rest of the text went at once; paste a long text instead")
	case !facts.Raw:
		next.part = nextLine(rest)
	case !next.secret && rest != "" && len(next.text) <= maxTyped:
		key := next.part
		next.part, method = portion(rest, facts, next.first)
		next.isHurried = next.part != key
	}
	return method, nil
}

// withAccount is WithAccount if there is a trace. Otherwise the account is nil.
func (s *Session) withAccount(ctx context.Context) (context.Context, *Account) {
	if s.trace == nil {
		return ctx, nil
	}
	return WithAccount(ctx)
}

// traceStroke leaves out all but the first key of a secret, whose length they would give away.
func (s *Session) traceStroke(sent stroke, held time.Duration, method string, account *Account) {
	if s.trace == nil {
		return
	}
	sent.secret = sent.secret || s.secrets.Mask(sent.text) != sent.text
	if sent.first || !sent.secret {
		s.trace.Input(sent.String(), method, held, account.Why())
	}
}

// sendStroke makes one write. If that has a condition, it is checked on a whole frame.
func (s *Session) sendStroke(ctx context.Context, how Sending, next stroke) error {
	var data, arrivesAs string
	var err error
	prepare := func() { data, arrivesAs, err = s.prepareStroke(how, next) }
	if hasCondition := how.Only != nil || next.target != nil; hasCondition && next.first {
		if waitErr := s.onFrame(ctx, prepare); waitErr != nil {
			return waitErr
		}
	} else {
		s.mu.Lock()
		prepare()
		s.mu.Unlock()
	}
	if err != nil {
		return err
	}
	if arrivesAs != "" {
		how.notice(fmt.Sprintf("%v arrives as %s, because the program has not asked for a keyboard protocol that tells them apart",
			next.key, arrivesAs))
	}
	return s.write(ctx, data, next.discipline)
}

// prepareStroke encodes a stroke, and records it as sent. The first of an input sets the mark.
// If a key loses a modifier, arrivesAs names the key that the program gets. The caller holds mu.
func (s *Session) prepareStroke(how Sending, next stroke) (data, arrivesAs string, err error) {
	if err := s.admit(how, next); err != nil {
		return "", "", err
	}
	if next.target != nil {
		if next.at, err = s.aim(*next.target); err != nil {
			return "", "", err
		}
	}
	modes := s.term.Modes()
	data, err = next.encode(next.part, modes, s.term.Size())
	if err != nil {
		return "", "", err
	}
	if next.kind == clicked {
		s.pointer = &next.at
	}
	if next.kind == pressed {
		arrivesAs = next.key.Lost(modes)
	}
	if next.first {
		s.markInput(next)
		if how.BeforeWrite != nil {
			how.BeforeWrite()
		}
	}
	hasDrawn := s.frames.version != s.lastInput.Version
	s.noteStroke(next)
	if next.isSubmission() {
		s.alerts.question = nil
	}
	s.keyboard.record(next, data, hasDrawn, s.term.Repaints())
	return data, arrivesAs, nil
}

// noteStroke tells the echo tracker of a stroke that is about to go. The caller holds mu.
func (s *Session) noteStroke(st stroke) {
	s.echo.Note(st.forTracker(), s.echoScreen())
	s.releasesAtEnter = nil
	if st.submits() {
		s.releasesAtEnter = new(s.releases)
	}
	s.noteInput()
}

// markInput makes all that has been drawn and reported old. The caller holds mu.
func (s *Session) markInput(next stroke) {
	before := s.log.Marked()
	s.markScreen()
	s.reports.mark()
	if s.keyboard.submitsText(next) && !s.term.Screen().Alternate {
		s.log.ForgetPreview(before)
	}
}

// admit says why a stroke cannot go now, if it cannot. The caller holds mu.
func (s *Session) admit(how Sending, next stroke) error {
	switch {
	case s.reading.Err() != nil:
		return ErrEnded
	case s.alerts.hasFatal():
		return errAlerted
	case !next.first:
		return nil
	case !how.Answer && s.alerts.raiseBeforeInput(s):
		return errAlerted
	case how.Only != nil && len(how.Only.Find(s.visible(), 1)) == 0:
		return ErrNotShown
	}
	return nil
}
