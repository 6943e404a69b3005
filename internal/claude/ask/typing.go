package ask

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

const (
	// Claude Code takes a larger paste for an attachment, and tells Claude that it is not the user's own words.
	maxPasteBytes = 500
	maxPasteLines = 2
	// maxPastes is how many pieces are worth the time. A longer prompt goes as an attachment.
	maxPastes = 200

	// maxAttempts is how often typing is started. A dialog can open at any moment, as the offer does just after the start.
	maxAttempts = 3
	// maxClearings bounds the rounds of keys that empty the box. Each takes at least one row away.
	maxClearings = 500
)

// typePrompt types the prompt into a session that is open, and returns noEnding. If it cannot, the ending or the error says why.
func (r *run) typePrompt(ctx context.Context, kept *keptSession) (ending, error) {
	for range maxAttempts {
		if end, err := r.awaitBox(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
		if err := r.submit(ctx, kept); !errors.Is(err, errScreenChanged) {
			return noEnding, err
		}
		if err := kept.awaitReaction(ctx); err != nil {
			return noEnding, err
		}
	}
	return noEnding, refusef("nothing was sent: the input box keeps going away; look with ptyctl -s %s screenshot", r.Keep)
}

// awaitBox waits until Claude Code is ready for a prompt, and returns noEnding. Any other ending says why it is not.
func (r *run) awaitBox(ctx context.Context, kept *keptSession) (ending, error) {
	box := regexp.MustCompile("(?m)" + anyBox)
	for frame := 0; ; frame = kept.AwaitChange(ctx, frame) {
		r.view.read(ctx, kept)
		if err := r.interruption(ctx); err != nil {
			return noEnding, err
		}
		progress := kept.Progress()
		looksUnfinished := r.view.last.State == claude.Working && !progress.TurnEnded
		switch {
		case r.showsOffer():
			if err := r.declineOffer(ctx); err != nil {
				return noEnding, err
			}
		case r.view.showsDialog(), progress.State == screen.Working:
			return notSent, nil
		case looksUnfinished && r.view.stillFor() >= unfinishedSettles:
			return notSent, nil
		case !looksUnfinished && box.MatchString(r.view.text):
			return noEnding, nil
		case r.hasStarted() && r.view.stillFor() >= maxUnknownScreen:
			return stalled, nil
		}
	}
}

// submit empties the input box, pastes the prompt and presses Enter.
func (r *run) submit(ctx context.Context, kept *keptSession) error {
	if err := r.clearDraft(ctx, kept); err != nil {
		return err
	}
	guard := action.New("if-regex", promptBox)
	var steps []action.Action
	if r.view.last.State != claude.Complete { // a prompt that was not answered may be put back in the box a frame late
		steps = append(steps, guard, action.New("key", "Ctrl+U"))
	}
	for _, piece := range pastes(r.Prompt) {
		steps = append(steps, guard, action.New("paste", piece))
	}
	steps = append(steps, guard, action.New("key", "Enter"))

	// A release that reports its status takes Enter straight after a paste.
	if kept.Progress().State != "" {
		return kept.actWithoutPauses(ctx, steps...)
	}
	return kept.Act(ctx, steps...)
}

// clearDraft empties the input box, or else what is in it would be sent as a part of the prompt.
func (r *run) clearDraft(ctx context.Context, kept *keptSession) error {
	rows := draft(kept.frame.Lines)
	if rows == nil {
		return nil
	}
	for range maxClearings {
		left, err := r.deleteRow(ctx, kept, rows)
		if err != nil {
			return err
		}
		if left == nil {
			r.Notice("text that was left in the input box has been deleted")
			return nil
		}
		if slices.Equal(left, rows) {
			if isUnstyledHint(rows) {
				return nil
			}
			break
		}
		rows = left
	}
	return refusef("nothing was sent: the input box holds text that Ctrl+K and Ctrl+U do not delete; "+
		"empty it with ptyctl -s %s", r.Keep)
}

// deleteRow deletes the cursor's row of a draft, waits for that to show, and returns what is left.
func (r *run) deleteRow(ctx context.Context, kept *keptSession, before []string) ([]string, error) {
	// The keys delete to the end and to the start of the row, or there, the line break.
	guard := action.New("if-regex", anyBox)
	err := kept.actWithoutPauses(ctx, guard, action.New("key", "Ctrl+K"), guard, action.New("key", "Ctrl+U"))
	if err != nil {
		return nil, err
	}
	for start := time.Now(); time.Since(start) < maxKeyEffect; {
		pause(ctx, parseEvery)
		left := draft(kept.Frame(ctx, true).Lines)
		if err := r.interruption(ctx); err != nil {
			return nil, err
		}
		if !slices.Equal(left, before) {
			return left, nil
		}
	}
	return before, nil
}

// pastes divides a prompt into pieces that Claude Code takes as typed text.
func pastes(prompt string) []string {
	prompt = strings.TrimRight(prompt, "\r\n")
	// Without a space, Enter would complete @READ or /stat, and after a backslash start a new line.
	lastWord := prompt[strings.LastIndexAny(prompt, " \n")+1:]
	if strings.ContainsAny(lastWord, `@/\:#`) {
		prompt += " "
	}
	var pieces []string
	for rest := prompt; rest != ""; {
		if len(pieces) == maxPastes {
			return []string{prompt}
		}
		n := pasteLength(rest)
		pieces = append(pieces, rest[:n])
		rest = rest[n:]
	}
	return pieces
}

// pasteLength returns how many bytes at the start of text go in one paste. It splits no character.
func pasteLength(text string) int {
	lines := 1
	for at, char := range text {
		if char == '\n' {
			lines++
		}
		if at >= maxPasteBytes || lines > maxPasteLines {
			return at
		}
	}
	return len(text)
}
