// Package scriptrec is the script recorder: it records a person's input to a program as a script of steps.
//
// Start at [Recorder.Take], which receives each read of the keyboard, with the screen at that moment. It groups keys into
// lines, keeps passwords out (secrets.go), and adds a wait step wherever the person waited for the program (waits.go).
package scriptrec

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// A Recorder gathers the steps of one run. Its methods may be called concurrently.
type Recorder struct {
	ignore []*regexp.Regexp

	mu    sync.Mutex
	steps []step
	text  *typing // what has been typed since the last step, or nil
	// paste is a bracketed paste whose closing bracket has not arrived yet.
	paste string
	// press is the button that is down, or nil.
	press     *press
	lastClick *press
	// lastKey is the name of the last key, or "" after other input.
	lastKey  string
	hasInput bool
}

// A step is a line of the script.
type step struct {
	name, text string
	// typed is set for text that the person has typed.
	typed *typing
}

func (st step) is(name, text string) bool { return st.name == name && st.text == text }

func (st step) isWait() bool { return action.New(st.name, st.text).IsWait() }

// New returns a recorder whose wait steps omit any text that matches an expression in ignore.
func New(ignore []*regexp.Regexp) *Recorder { return &Recorder{ignore: ignore} }

// Resize records the screen's size as a step.
func (s *Recorder) Resize(size screen.Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step{name: "resize", text: fmt.Sprintf("%dx%d", size.Rows, size.Cols)})
}

// Take records the person's input. at is the program's state just before the input.
func (s *Recorder) Take(sent string, at live.UserView) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.confirmEchoes(at)
	if s.paste == "" && s.press == nil {
		s.noteWait(at)
	}
	s.hasInput = true
	for sent = s.paste + sent; sent != ""; {
		next := input.NextKey(sent)
		pasted, isPaste := strings.CutPrefix(next, keys.PasteStart)
		pasted, isClosed := strings.CutSuffix(pasted, keys.PasteEnd)
		if isPaste && !isClosed {
			s.paste = sent
			return
		}
		s.paste = ""
		sent = sent[len(next):]
		if isPaste {
			s.takePaste(pasted, at)
		} else {
			s.takeKey(next, at)
		}
	}
}

func (s *Recorder) takePaste(text string, at live.UserView) {
	if s.text == nil || !s.text.isSecret {
		s.endText(at, "")
	}
	s.takeText(strings.ReplaceAll(text, "\r", "\n"), at)
	if !s.text.isSecret {
		s.text.isPaste = true
	}
}

func (s *Recorder) takeKey(sent string, at live.UserView) {
	if event, row, col, isMouse := keys.DecodeMouse(sent); isMouse {
		s.takeMouse(event, row, col, at)
		return
	}
	legacy := keys.AsLegacy(sent)
	key, isKey := keys.Decode(sent)
	switch {
	case legacy == "": // a key release
	case !strings.ContainsFunc(legacy, unicode.IsControl):
		if s.text != nil && s.text.isPaste {
			s.endText(at, "")
		}
		s.takeText(legacy, at)
	case !isKey:
		s.endText(at, "")
		s.add("send", sent)
	case s.text != nil && s.text.takesEdit(key.String(), at):
	default:
		s.endText(at, key.String())
		s.add("key", key.String())
		s.lastKey = key.String()
	}
}

func (s *Recorder) takeText(text string, at live.UserView) {
	if s.text == nil {
		s.text = &typing{start: at.Cursor, before: at.Text, isInForm: at.IsLaidOut}
	}
	s.text.hasRedrawn = s.text.hasRedrawn || at.Text != s.text.before
	s.text.text += text
	s.text.isSecret = s.text.isSecret || asksForSecret(at) // the password prompt may appear after the first keys
	s.lastKey = ""
}

// endText records the pending typed text as a step. by is the key that ended the text, if any.
func (s *Recorder) endText(at live.UserView, by string) {
	if s.text == nil {
		return
	}
	s.text.isSecret = s.text.isSecret || at.HoldsSecret(s.text.text)
	s.text.mayBeSecret = s.text.isHidden(at, by)
	name := "send"
	if s.text.isPaste {
		name = "paste"
	}
	s.steps = append(s.steps, step{name: name, text: s.text.text, typed: s.text})
	s.text = nil
	s.lastClick = nil
}

func (s *Recorder) add(name, text string) {
	s.steps = append(s.steps, step{name: name, text: text})
	s.lastKey = ""
	s.lastClick = nil
}

// Script returns the steps so far, given what the user sees now.
func (s *Recorder) Script(at live.UserView, hasEnded bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	by := "Enter" // an unfinished line may be a password, but the last keys in a full-screen program are its command to quit
	if s.text != nil && s.text.isInForm && hasEnded {
		by = ""
	}
	s.endText(at, by)
	s.confirmEchoes(at)
	s.findTypedAhead(at)
	steps, variables := withoutSecrets(s.steps)
	if hasEnded {
		steps = append(steps, step{name: "wait-exit"})
	}
	var script strings.Builder
	if len(variables) > 0 {
		fmt.Fprintf(&script, "# Set %s before running this.\n", strings.Join(variables, " and "))
	}
	for i := 0; i < len(steps); i++ {
		next := steps[i]
		isEntered := i+1 < len(steps) && steps[i+1].is("key", "Enter")
		switch {
		case next.name == "send" && next.typed != nil && isEntered:
			next.name = "line"
			i++
		case next.name == "send" && next.text == " ":
			next = step{name: "key", text: "Space"}
		}
		script.WriteString(action.ScriptLine(next.name, next.text) + "\n")
	}
	return script.String()
}
