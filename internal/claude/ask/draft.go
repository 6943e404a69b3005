package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

// anyBox is inputBox in any mode: with ! for a shell command, or # for a note.
const anyBox = `^─.*─\n[❯>!#]`

// maxClearings bounds the rounds of keys that empty the box. Each takes at least one row away.
const maxClearings = 500

// draft returns the rows of the input box if anything has been typed there, if only
// a space or the ! of shell mode. A suggestion of Claude Code's own is dim, and is no draft.
//
//	────────
//	❯ left
//	  over
//	────────
func draft(lines []screen.Line) (rows []string) {
	box := boxRows(lines)
	if len(box) == 1 && isVacant(box[0]) {
		return nil
	}
	for _, line := range box {
		rows = append(rows, line.Text)
	}
	return rows
}

// boxRows returns the rows between the rules of the last box on the screen.
func boxRows(lines []screen.Line) []screen.Line {
	isRule := func(line screen.Line) bool { return strings.HasPrefix(line.Text, "─") }
	for top := len(lines) - 2; top >= 0; top-- {
		rest := lines[top+1:]
		if mark, _ := utf8.DecodeRuneInString(rest[0].Text); isRule(lines[top]) && strings.ContainsRune("❯>!#", mark) {
			if bottom := slices.IndexFunc(rest, isRule); bottom >= 0 {
				return rest[:bottom]
			}
			return rest
		}
	}
	return nil
}

// isVacant reports whether the row has only the prompt mark, the cursor and perhaps a suggestion.
func isVacant(line screen.Line) bool {
	cells := []rune(line.Text)
	if cells[0] != '❯' && cells[0] != '>' {
		return false
	}
	const cursor = 2 // after the mark and its space
	if len(cells) <= cursor+1 {
		return strings.TrimSpace(string(cells[1:])) == ""
	}
	// The cursor is drawn over the first letter of a suggestion, which is then not dim.
	rest := line.Slice(len(string(cells[:cursor+1])), len(line.Text))
	isDim := false
	for i, run := range rest.Runs {
		end := len(rest.Text)
		if i+1 < len(rest.Runs) {
			end = rest.Runs[i+1].Offset
		}
		if strings.TrimSpace(rest.Text[run.Offset:end]) != "" {
			if isDim = run.Style.Has(screen.Dim); !isDim {
				return false
			}
		}
	}
	return isDim
}

// clearDraft empties the input box, or else what is in it would be sent as a part of the prompt.
func (r *run) clearDraft(ctx context.Context, kept *hosted) error {
	rows := draft(kept.frame.Lines)
	if rows == nil {
		return nil
	}
	guard := action.New("if-regex", anyBox)
	for range maxClearings {
		// These delete to the end and to the start of the row, or there, the line break.
		if err := kept.Take(ctx, true, guard, action.New("key", "Ctrl+K"), guard, action.New("key", "Ctrl+U")); err != nil {
			return err
		}
		before := rows
		for start := time.Now(); slices.Equal(rows, before) && time.Since(start) < maxUnplaced; {
			pause(ctx, parseEvery)
			rows = draft(kept.Frame(ctx, true).Lines)
			if err := r.interruption(ctx); err != nil {
				return err
			}
		}
		if rows == nil {
			r.Notice("text that was left in the input box has been deleted")
			return nil
		}
		if slices.Equal(rows, before) {
			if isUnstyledHint(rows) {
				return nil
			}
			break
		}
	}
	return &RefusedError{fmt.Errorf("nothing was sent: the input box holds text that Ctrl+K and Ctrl+U do not delete; empty it with ptyctl -s %s", r.Keep)}
}

// isUnstyledHint reports whether rows that no key deletes are the example of a new session, on a screen without styles.
//
//	❯ Try "fix lint errors"
func isUnstyledHint(rows []string) bool {
	words := strings.Fields(rows[0])
	return len(rows) == 1 && len(words) > 2 && words[1] == "Try" && strings.HasPrefix(words[2], `"`)
}
