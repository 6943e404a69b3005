package scriptrec

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/state"
)

// A typing is text that the person types or pastes without interruption.
type typing struct {
	text    string
	isPaste bool
	// start and before are the cursor and the screen's text at its first key.
	start  state.Cursor
	before string
	// isInForm means that the program had a full-screen layout at the first key.
	isInForm bool
	// hasRedrawn means that the screen has changed between two of its keys.
	hasRedrawn bool

	// isSecret means that the text was typed as a password.
	isSecret bool
	// mayBeSecret means that the program has not echoed the text so far.
	mayBeSecret bool
}

// asksForSecret reports whether the prompt's wording or the terminal's mode indicates a password prompt.
func asksForSecret(at live.UserView) bool {
	wording := state.WordingOf(at.Before)
	return wording == state.Password || at.HidesInput() && wording != state.Consent
}

const masks = "*•●·"

// isHidden reports whether the program hides the text as it would a password. by is the key that follows the text.
func (t *typing) isHidden(at live.UserView, by string) bool {
	if echo.Appeared(t.text, t.before, at.Text) {
		return false
	}
	keys := utf8.RuneCountInString(t.text)
	if hasMasks := countMasks(at.Text)-countMasks(t.before) >= min(keys, shortestSecret); hasMasks {
		return true
	}
	isUnmoved := at.Cursor == t.start
	isShort := keys < shortestSecret
	if t.isInForm || at.IsLaidOut { // in a full-screen program, unechoed keys are usually commands, which change the screen
		endsField := by == "Enter" || by == "Tab" || isEdit(by)
		isStill := isUnmoved && at.Text == t.before && !t.hasRedrawn
		return isStill && (!isShort || endsField && state.NamesSecret(at.Text))
	}
	isReply := isShort && state.WordingOf(t.start.Before) != state.Plain
	endsAnswer := by == "Enter" || isEdit(by)
	return isUnmoved && !isReply && (endsAnswer || !isShort)
}

// shortestSecret is the minimum length for recognising a password in other text. Shorter strings occur by chance too often.
const shortestSecret = 4

func countMasks(text string) (count int) {
	for _, mask := range masks {
		count += strings.Count(text, string(mask))
	}
	return count
}

func isEdit(key string) bool {
	edits := []string{"Backspace", "Delete", "Left", "Right", "Home", "End", "Ctrl+A", "Ctrl+E", "Ctrl+H", "Ctrl+U", "Ctrl+W"}
	return slices.Contains(edits, key)
}

// takesEdit reports whether a key edits a password. Such a key becomes part of the password's step.
func (t *typing) takesEdit(key string, at live.UserView) bool {
	if !isEdit(key) || !t.isSecret && !t.isHidden(at, key) {
		return false
	}
	t.isSecret = true
	switch key {
	case "Backspace", "Ctrl+H":
		_, size := utf8.DecodeLastRuneInString(t.text)
		t.text = t.text[:len(t.text)-size]
	case "Ctrl+W":
		t.text = t.text[:strings.LastIndex(strings.TrimRight(t.text, " "), " ")+1]
	case "Ctrl+U":
		t.text = ""
	}
	return true
}

// confirmEchoes clears mayBeSecret on recent steps whose echo has arrived late, as over a slow connection.
func (s *Recorder) confirmEchoes(at live.UserView) {
	const recent = 8
	for _, st := range s.steps[max(len(s.steps)-recent, 0):] {
		if t := st.typed; t != nil && t.mayBeSecret && t.isEchoed(at) {
			t.mayBeSecret = false
		}
	}
}

func (t *typing) isEchoed(at live.UserView) bool {
	if t.isInForm && !at.IsLaidOut { // text that a form prints as it closes is its result, not an echo
		return false
	}
	return echo.Follows(at.LineText(t.start.Line), t.start.Before, t.text)
}

// findTypedAhead marks a line as secret if it was typed without a prompt, just before a password prompt that got no other answer.
func (s *Recorder) findTypedAhead(at live.UserView) {
	for i, st := range s.steps {
		if st.typed == nil || st.typed.start.Before != "" {
			continue
		}
		next := st.typed.start.Line + 1
		isItsAnswer := func(later step) bool {
			return later.typed != nil && later.typed.isSecret && later.typed.start.Line == next
		}
		question, _, hasColon := strings.Cut(at.LineText(next), ":") // an answer or a message may follow it
		if hasColon && state.WordingOf(question+":") == state.Password && !slices.ContainsFunc(s.steps[i+1:], isItsAnswer) {
			st.typed.isSecret = true
		}
	}
}

// withoutSecrets returns the steps with a variable in place of each password, even where the password was also typed visibly.
func withoutSecrets(steps []step) (clean []step, variables []string) {
	var values []string
	var secrets secret.Set
	isSecret := func(st step) bool { return st.typed != nil && (st.typed.isSecret || st.typed.mayBeSecret) }
	for _, st := range steps {
		if isSecret(st) && !slices.Contains(values, st.text) {
			values = append(values, st.text)
			variables = append(variables, variableName(len(values)))
		}
		if isSecret(st) && utf8.RuneCountInString(st.text) >= shortestSecret {
			secrets.Add(st.text)
			secrets.NoteTyped(st.text, st.typed.before)
		}
	}
	for _, st := range steps {
		holdsSecret := secrets.Mask(st.text) != st.text
		switch {
		case isSecret(st):
			clean = append(clean, step{name: "send-env", text: variables[slices.Index(values, st.text)]})
		case st.typed != nil && holdsSecret:
			clean = append(clean, aroundSecrets(st, values, variables)...)
		case st.isWait() && (holdsSecret || secrets.HasPiece(st.text)): // drop the wait
		default:
			clean = append(clean, st)
		}
	}
	return clean, variables
}

func variableName(number int) string {
	if number == 1 {
		return "PASSWORD"
	}
	return fmt.Sprint("PASSWORD_", number)
}

// aroundSecrets splits a typed text at each password that it holds.
func aroundSecrets(st step, values, variables []string) []step {
	for i, value := range values {
		before, after, holds := strings.Cut(st.text, value)
		if !holds || utf8.RuneCountInString(value) < shortestSecret {
			continue
		}
		part := func(text string) []step {
			return aroundSecrets(step{name: st.name, text: text, typed: st.typed}, values, variables)
		}
		return slices.Concat(part(before), []step{{name: "send-env", text: variables[i]}}, part(after))
	}
	if st.text == "" {
		return nil
	}
	return []step{st}
}
