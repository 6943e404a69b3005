package scribe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/session"
)

// A typing is a text that the person types or pastes in one go.
type typing struct {
	text    string
	isPaste bool
	start   session.Cursor

	// isSecret means that it was asked for as a password.
	isSecret bool
	// mayBeSecret means that the program has not shown it, so far.
	mayBeSecret bool
}

func startTyping(at session.Moment) *typing {
	hidesInput := !at.Raw && !at.Echo
	return &typing{start: at.Cursor, isSecret: hidesInput || session.WordingOf(at.Before) == session.Password}
}

var namesPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass ?(word|phrase|code)|\b(pin|token|secret|api key)\b`)
})

// isHidden reports whether the program keeps the text from the screen as a password, given the key that follows it.
// In a full-screen program, keys that are not shown are most often commands.
func (t *typing) isHidden(at session.Moment, by string) bool {
	if at.IsLaidOut {
		return namesPassword().MatchString(at.Text) && !shows(at.Text, t.text)
	}
	drawn, isAtPrompt := strings.CutPrefix(at.Before, t.start.Before)
	isMasked := isAtPrompt && at.Line == t.start.Line && strings.Trim(drawn, " *•●·") == ""
	return isMasked && (by == "Enter" || isEdit(by) || utf8.RuneCountInString(t.text) > 3)
}

func isEdit(key string) bool {
	return slices.Contains([]string{"Backspace", "Ctrl+H", "Ctrl+U", "Ctrl+W", "Delete", "Left", "Right"}, key)
}

// takesEdit reports whether a key corrects a password, and so is a part of that.
func (t *typing) takesEdit(key string, at session.Moment) bool {
	if !isEdit(key) || !t.isSecret && !t.isHidden(at, key) {
		return false
	}
	t.isSecret = true
	if key == "Backspace" {
		_, size := utf8.DecodeLastRuneInString(t.text)
		t.text = t.text[:len(t.text)-size]
	}
	return true
}

func shows(shown, text string) bool {
	return strings.Contains(strings.Join(strings.Fields(shown), ""), strings.Join(strings.Fields(text), ""))
}

// confirmEchoes clears the last texts of suspicion if their echo has come since, as over a slow link.
func (s *Scribe) confirmEchoes(at session.Moment) {
	const recent = 8
	for _, st := range s.steps[max(len(s.steps)-recent, 0):] {
		if t := st.typed; t != nil && t.mayBeSecret && shows(at.LineText(t.start.Line), t.start.Before+t.text) {
			t.mayBeSecret = false
		}
	}
}

// withoutSecrets returns the steps with a variable for each password, even where that was typed again in the open.
func withoutSecrets(steps []step) (clean []step, variables []string) {
	var values []string
	var secrets secret.Set
	isSecret := func(st step) bool { return st.typed != nil && (st.typed.isSecret || st.typed.mayBeSecret) }
	for _, st := range steps {
		if isSecret(st) && !slices.Contains(values, st.text) {
			values = append(values, st.text)
			variables = append(variables, variableName(len(values)))
			secrets.Add(st.text)
		}
	}
	for _, st := range steps {
		_, isSafe := secrets.Screen(st.text)
		holdsSecret := secrets.Mask(st.text) != st.text
		switch {
		case isSecret(st):
			clean = append(clean, step{name: "send-env", text: variables[slices.Index(values, st.text)]})
		case st.typed != nil && holdsSecret:
			clean = append(clean, aroundSecrets(st, values, variables)...)
		case st.isWait() && holdsSecret, st.isLoose && !isSafe: // it is left out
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
		if !holds || value == "" {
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
