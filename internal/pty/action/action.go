// Package action is the one vocabulary of steps: the inputs and the waits that
// ptycap's flags, script lines and ptyctl's requests are all parsed into.
//
// An [Action] is plain data, so it can be stored or sent. A [Plan] collects the
// actions of flags and scripts, and a [Runner] carries one out on a session.
// Package drive has the loop that takes them in turn.
//
// Start reading at table.go, which says what each name means. A new step is a row
// in stepTable, and a compileFunc in the file for its kind, such as inputs.go or waits.go.
package action

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"terminal-capture/internal/pty/secret"
)

// An Action is one step, as it would be given on the command line.
type Action struct {
	Name string `json:"name"`
	// Text is bytes, because JSON would alter a string that is not UTF-8.
	Text []byte `json:"text,omitempty"`
	// Value is what Text names: a file's content or its whole path, or a variable's value. It is
	// found where the action is parsed, which need not be where it is run.
	Value []byte `json:"value,omitempty"`
	// Stdin means that the text is to be read from stdin.
	Stdin bool `json:"-"`
}

// String returns the action as it would be given on the command line, shortened.
func (a Action) String() string {
	const shown = 60
	if known, ok := lookUp(a.Name); ok && known.argument == "" {
		return "--" + a.Name
	}
	if runes := []rune(string(a.Text)); len(runes) > shown {
		return fmt.Sprintf("--%s %q...", a.Name, string(runes[:shown]))
	}
	return fmt.Sprintf("--%s %q", a.Name, a.Text)
}

// Masked is String for a text that may hold a secret. It masks that first, because a part of it could not be.
func (a Action) Masked(secrets *secret.Set) string {
	return New(a.Name, secrets.Mask(string(a.Text))).String()
}

// IsWait reports whether the action is a condition, which fails if the program ends first.
func (a Action) IsWait() bool { return a.role() == roleWait || a.role() == roleReach }

// IsInput reports whether the action is input.
func (a Action) IsInput() bool { return a.role() == roleInput || a.role() == roleReach }

// LooksAtScreen reports whether the action only compares or stores the whole screen.
func (a Action) LooksAtScreen() bool { return a.Name == "check" || a.Name == "shot" }

// IsFromPerson reports whether the action passes on what a person has typed.
func (a Action) IsFromPerson() bool { return a.Name == "forward" }

func (a Action) role() role {
	known, _ := lookUp(a.Name)
	return known.role
}

// Secret returns the text that must not be repeated in messages or recordings, or "".
func (a Action) Secret() string {
	if a.Name == "send-env" {
		return string(a.Value)
	}
	return ""
}

// New returns an action without checking it.
func New(name, text string) Action { return Action{Name: name, Text: []byte(text)} }

// Parse checks one action, which is given as the name of its flag and its text.
// It reads the file or the variable that the text names, if any.
func Parse(name, text string) (Action, error) {
	if name == "send" && text == "-" {
		return Action{Name: name, Text: []byte(text), Stdin: true}, nil
	}
	return parseLiteral(name, text)
}

// parseLiteral is Parse for a text in which "-" is not stdin.
func parseLiteral(name, text string) (Action, error) {
	a := New(name, text)
	if err := a.readValue(); err != nil {
		return a, fmt.Errorf("%v: %w", a, err)
	}
	if err := a.Check(); err != nil {
		return a, fmt.Errorf("%v: %w", a, err)
	}
	return a, nil
}

// readValue sets Value, for an action that has one.
func (a *Action) readValue() error {
	switch a.Name {
	case "paste-file":
		content, err := readFile(string(a.Text))
		if err != nil {
			return err
		}
		a.Value = content
	case "check", "shot": // the file is read or written at its turn, since an earlier step may write it
		path, err := filepath.Abs(string(a.Text))
		if err != nil {
			return err
		}
		a.Value = []byte(path)
	case "send-env":
		value, isSet := os.LookupEnv(string(a.Text))
		if !isSet {
			return errors.New("that variable is not set")
		}
		a.Value = []byte(value)
	}
	return nil
}

// ErrUnknown means that there is no action of that name.
var ErrUnknown = errors.New("no such step")

func (a Action) compile() (runFunc, error) {
	known, ok := lookUp(a.Name)
	if !ok {
		return nil, ErrUnknown
	}
	return known.compile(a)
}

// Check says what is wrong with an action, if anything is.
func (a Action) Check() error {
	_, err := a.compile()
	return err
}
