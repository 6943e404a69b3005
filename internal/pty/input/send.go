package input

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
)

const (
	// maxTyped is the longest text, in bytes, that is typed key by key. A longer text is data, and only its first key is sent alone.
	maxTyped = 4096
	// minTyped is how many bytes of a shorter text are typed key by key, however slow the program is.
	minTyped = 100
)

// ErrNotShown means that input was not sent, because the text of Sending.Only is not on the screen.
var ErrNotShown = errors.New("the text is not on the screen")

// errTriggered means that a trigger fired just as input was about to be sent.
var errTriggered = errors.New("a rule has fired, and runs first")

// Sending has the options of one call of Send.
type Sending struct {
	// Only, if set, must be on the screen when the first input is sent.
	Only *match.Pattern
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// SkipPauses skips the pauses before Enter and before a new input. It is for a program that is known to accept a
	// paste followed at once by Enter.
	SkipPauses bool
	// BeforeWrite, if set, is called just before each input is written. It must not use the terminal.
	BeforeWrite func()
	// Answer means that the input answers a trigger. Other input waits until no trigger is open.
	Answer bool
	// Notice, if set, receives a warning when the input may not arrive as intended.
	Notice func(message string)
}

func (how Sending) notice(message string) {
	if how.Notice != nil {
		how.Notice(message)
	}
}

// Send sends inputs in order. Each input waits until the program has dealt with the previous input.
func (k *Keyboard) Send(ctx context.Context, how Sending, inputs ...Input) error {
	if len(inputs) == 1 && inputs[0].kind == forwarded {
		return k.forward(ctx, inputs[0].text)
	}
	for {
		if _, fatal := k.terminal.FatalTrigger(); fatal && how.Answer {
			return errTriggered
		}
		if !how.Answer {
			if err := k.terminal.AwaitRules(ctx); err != nil {
				return err
			}
		}
		if err := k.sendInTurn(ctx, how, inputs); !errors.Is(err, errTriggered) {
			return err
		}
	}
}

// forward sends what a person has typed. It does not wait for k.turn, so that a person can interrupt a script.
func (k *Keyboard) forward(ctx context.Context, text string) error {
	typed := chunk{Input: Text(text), first: true, part: text, discipline: k.program.Discipline()}
	hasEnded := live.Get(k.terminal, func(shown live.Screen) bool {
		shown.Checkpoint()
		shown.NoteWrite(typed.forTracker())
		return shown.HasEnded()
	})
	if hasEnded {
		return live.ErrEnded
	}
	return k.transmit(ctx, text)
}

// sendInTurn waits for any other Send to finish, and then sends the inputs.
func (k *Keyboard) sendInTurn(ctx context.Context, how Sending, inputs []Input) error {
	if err := k.turn.acquire(ctx); err != nil {
		return err
	}
	defer k.turn.release()
	isForRule := how.Answer
	for _, input := range inputs {
		if input.secret {
			k.Secrets.Add(input.text)
		}
		input.isAnswer = isForRule
		if err := k.sendOne(ctx, how, input); err != nil {
			return err
		}
		// After the first input, neither a condition nor a trigger interrupts the rest.
		how.Only = nil
		how.Answer = true
	}
	return nil
}

// sendOne sends a key, a click or a paste as one chunk, and a text as several.
func (k *Keyboard) sendOne(ctx context.Context, how Sending, input Input) error {
	rest := input.text
	stopTyping := time.Now().Add(maxTyping)
	for first := true; first || rest != ""; first = false {
		isSlow := len(input.text)-len(rest) >= minTyped && time.Now().After(stopTyping)
		next := chunk{Input: input, first: first, part: NextKey(rest)}
		start := time.Now()
		accountCtx, account := k.withAccount(ctx)
		method, err := k.awaitReady(accountCtx, how, &next, rest, isSlow)
		if err != nil {
			return err
		}
		delayedFor := time.Since(start)
		if err := k.sendChunk(ctx, how, next); err != nil {
			return err
		}
		k.traceChunk(next, delayedFor, method, account)
		rest = rest[len(next.part):]
		if how.TypeDelay > 0 {
			if err := k.terminal.Sleep(ctx, how.TypeDelay); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitReady waits until a chunk can be sent, and sets its part of the remaining text. method explains that choice, for the trace.
func (k *Keyboard) awaitReady(ctx context.Context, how Sending, next *chunk, rest string, isSlow bool) (method string, err error) {
	delay := k.delay
	if k.needsPlace(*next) {
		delay = k.delayAtPlace
	}
	facts, err := delay(ctx, how, *next)
	if err != nil {
		return "", err
	}
	next.discipline = facts.Discipline
	next.findsIdle = facts.IsIdle && facts.WaitsWithoutTimer() && (!next.submits() || !k.program.Relays())
	switch {
	case next.kind != typed:
		next.part = rest
	case how.TypeDelay > 0: // key by key, whatever the length and the mode
	case len(next.text) > maxTyped && !next.first:
		next.part = rest
	case isSlow:
		next.part = rest
		how.notice("typing was slow, so the rest of the text was sent in one write; use --paste for long text")
	case !facts.Raw:
		next.part = nextLine(rest)
	case !next.secret && rest != "" && len(next.text) <= maxTyped:
		key := next.part
		next.part, method = batch(rest, facts, next.first)
		next.isBatched = next.part != key
	}
	return method, nil
}

// withAccount is live.WithAccount if there is a trace. Otherwise the account is nil.
func (k *Keyboard) withAccount(ctx context.Context) (context.Context, *live.Account) {
	if k.Trace == nil {
		return ctx, nil
	}
	return live.WithAccount(ctx)
}

// traceChunk traces a sent chunk. Only the first chunk of a secret is traced, because the others would reveal its length.
func (k *Keyboard) traceChunk(sent chunk, delayedFor time.Duration, method string, account *live.Account) {
	if k.Trace == nil {
		return
	}
	sent.secret = sent.secret || k.Secrets.Mask(sent.text) != sent.text
	if sent.first || !sent.secret {
		k.Trace.Input(sent.String(), method, delayedFor, account.Why())
	}
}

// sendChunk makes one write. A condition or a mouse target is checked on a complete frame.
func (k *Keyboard) sendChunk(ctx context.Context, how Sending, next chunk) error {
	var data, arrivesAs string
	var err error
	prepare := func(shown live.Screen) { data, arrivesAs, err = k.prepareChunk(shown, how, next) }
	if hasCondition := how.Only != nil || next.target != nil; hasCondition && next.first {
		if waitErr := k.terminal.OnFrame(ctx, prepare); waitErr != nil {
			return waitErr
		}
	} else {
		k.terminal.With(prepare)
	}
	if err != nil {
		return err
	}
	if arrivesAs != "" {
		how.notice(fmt.Sprintf("%v arrives as %s, because the program has not asked for a keyboard protocol that tells them apart",
			next.key, arrivesAs))
	}
	if next.kind == clicked {
		return k.writeReports(ctx, data, next.discipline)
	}
	return k.write(ctx, data, next.discipline)
}

// prepareChunk admits a chunk, encodes it and records it as sent, all while the screen is locked. The first chunk
// of an input sets the checkpoint. If a key loses a modifier, arrivesAs names the key that the program gets.
func (k *Keyboard) prepareChunk(shown live.Screen, how Sending, next chunk) (data, arrivesAs string, err error) {
	if err := admit(shown, how, next); err != nil {
		return "", "", err
	}
	if next.target != nil {
		if next.at, err = aim(shown, *next.target); err != nil {
			return "", "", err
		}
	}
	modes := shown.Modes()
	data, err = next.encode(next.part, modes, shown.Size())
	if err != nil {
		return "", "", err
	}
	if next.kind == clicked {
		k.pointer.Store(&next.at)
	}
	if next.kind == pressed {
		arrivesAs = next.key.Lost(modes)
	}
	if next.first {
		if next.secret {
			k.Secrets.NoteTyped(next.text, shown.Visible().Text())
		}
		if next.secret && next.isAnswer && k.BeforeSecret != nil {
			k.BeforeSecret()
		}
		k.checkpoint(shown, next)
		if how.BeforeWrite != nil {
			how.BeforeWrite()
		}
	}
	k.record(next, data, shown.Version() != shown.LastInput().Version, shown.Repaints())
	shown.NoteWrite(next.forTracker())
	return data, arrivesAs, nil
}

// checkpoint makes everything that has been drawn and reported old. At Enter, it excludes a preview that the typed text caused.
func (k *Keyboard) checkpoint(shown live.Screen, next chunk) {
	before := shown.Log().Marked()
	shown.Checkpoint()
	if k.submitsText(next) && !shown.Shown().Alternate {
		shown.Log().ForgetPreview(before)
	}
}

// admit returns why a chunk cannot be sent now, or nil.
func admit(shown live.Screen, how Sending, next chunk) error {
	switch {
	case shown.HasEnded():
		return live.ErrEnded
	case shown.HasFatalTrigger():
		return errTriggered
	case !next.first:
		return nil
	case !how.Answer && shown.FireBeforeInput():
		return errTriggered
	case how.Only != nil && len(how.Only.Find(shown.Visible(), 1)) == 0:
		return ErrNotShown
	}
	return nil
}
