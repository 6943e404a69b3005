package ask

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

// inputBox matches the top of Claude Code's input box. Each key is sent only if
// it is on the screen, and the options of a dialog are indented, so none can land in one.
//
//	────────
//	❯ Why?
const inputBox = `^─.*─\n[❯>]`

// autoModeOffer is the question of a dialog that Claude Code opens by itself
// after a turn. Until it is closed, no prompt can be typed.
const autoModeOffer = "Make auto mode your default"

// Claude Code takes a paste of more than this for an attachment, and tells Claude that it is not the user's own words.
const (
	maxPasteBytes = 500
	maxPasteLines = 2
	// maxPastes is how many pieces are worth the time. A longer prompt goes as an attachment.
	maxPastes = 200
)

// maxAttempts is how often typing starts again. A dialog can open at any moment, as the offer does just after the start.
const maxAttempts = 3

// typePrompt types the prompt into a session that is open. If it cannot, it returns the ending that says why.
func (r *run) typePrompt(ctx context.Context, kept *hosted) (ending, error) {
	for range maxAttempts {
		if end, err := r.awaitBox(ctx, kept); end != notYet || err != nil {
			return end, err
		}
		err := r.submit(ctx, kept)
		if !errors.Is(err, errScreenChanged) {
			return notYet, err
		}
		if err := kept.awaitUptake(ctx); err != nil {
			return notYet, err
		}
	}
	return notYet, &RefusedError{fmt.Errorf("nothing was sent: the input box keeps going away; look with ptyctl -s %s screenshot", r.Keep)}
}

func (r *run) submit(ctx context.Context, kept *hosted) error {
	if err := r.clearDraft(ctx, kept); err != nil {
		return err
	}
	guard := action.New("if-regex", inputBox)
	var steps []action.Action
	if r.view.last.State != claude.Complete { // a prompt that was not answered may be put back in the box a frame late
		steps = append(steps, guard, action.New("key", "Ctrl+U"))
	}
	for _, piece := range pastes(r.Prompt) {
		steps = append(steps, guard, action.New("paste", piece))
	}
	// A release that reports its status takes Enter straight after a paste.
	isBrisk := kept.Progress().State != ""
	return kept.Take(ctx, isBrisk, append(steps, guard, action.New("key", "Enter"))...)
}

// awaitBox waits until Claude Code is ready for a prompt.
func (r *run) awaitBox(ctx context.Context, kept *hosted) (ending, error) {
	hasBox := regexp.MustCompile("(?m)" + anyBox)
	for frame := 0; ; frame = kept.AwaitChange(ctx, frame) {
		r.view.read(ctx, kept)
		if err := r.interruption(ctx); err != nil {
			return notYet, err
		}
		progress, last := kept.Progress(), r.view.last
		isStill := r.view.still() >= panelSettles
		switch {
		case r.showsOffer():
			if err := r.declineOffer(ctx); err != nil {
				return notYet, err
			}
		case last.Question != "" || r.view.isAsking():
			return inTheWay, nil
		case progress.State == screen.Working, last.State == claude.Working && !progress.TurnEnded && isStill:
			return inTheWay, nil
		case hasBox.MatchString(r.view.text) && (last.State != claude.Working || progress.TurnEnded):
			return notYet, nil
		case r.view.text != "" && kept.Listening() && r.view.still() >= maxUnplaced:
			return stalled, nil
		}
	}
}

func (r *run) showsOffer() bool {
	return strings.HasPrefix(r.view.last.Question, autoModeOffer) && !r.declined
}

// declineOffer is for when there is no other way on. Claude Code then notes that the offer has been made.
func (r *run) declineOffer(ctx context.Context) error {
	r.declined = true
	err := r.terminal.Take(ctx, false, action.New("if", autoModeOffer), action.New("key", "Escape"), action.New("wait-gone", autoModeOffer))
	switch {
	case errors.Is(err, errScreenChanged): // it has been closed by someone else
		return nil
	case err == nil:
		r.Notice("Claude Code's offer to make auto mode the default was in the way, and has been declined")
	}
	return err
}

// pastes divides a prompt into pieces that Claude Code takes as typed text.
func pastes(prompt string) (pieces []string) {
	// Without a space, Enter would complete @READ or /stat, and after a backslash start a new line.
	prompt = strings.TrimRight(prompt, "\r\n")
	if lastWord := prompt[strings.LastIndexAny(prompt, " \n")+1:]; strings.ContainsAny(lastWord, `@/\:#`) {
		prompt += " "
	}
	for rest := prompt; rest != ""; {
		n := 0
		for lines := 1; n < min(len(rest), maxPasteBytes) && (lines < maxPasteLines || rest[n] != '\n'); {
			r, size := utf8.DecodeRuneInString(rest[n:])
			if n += size; r == '\n' {
				lines++
			}
		}
		pieces, rest = append(pieces, rest[:n]), rest[n:]
		if len(pieces) > maxPastes {
			return []string{prompt}
		}
	}
	return pieces
}
