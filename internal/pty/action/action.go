// Package action defines the steps: the inputs and waits into which ptycap's flags, script lines and ptyctl's requests are all parsed.
//
// An [Action] is plain data, so it can be stored or sent. A [Plan] collects the actions of flags and
// scripts, and a [Runner] runs an action on a session. Package drive has the loop over the steps.
//
// Start reading at table.go, which says what each name means. A new step is a row
// in stepTable, and a compileFunc in the file for its kind, such as inputs.go or waits.go.
package action

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// An Action is one step, as it would be given on the command line.
type Action struct {
	Name string `json:"name"`
	// Text is bytes, because JSON would alter a string that is not UTF-8.
	Text []byte `json:"text,omitempty"`
	// Value is what Text names: a file's content or absolute path, or a variable's value. It is resolved by the
	// process that parses the action, which may not be the process that runs it.
	Value []byte `json:"value,omitempty"`
	// Origin is the file and line of the script that has the action, such as "save.steps:7", or "".
	Origin string `json:"origin,omitempty"`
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

// At returns " at FILE:LINE" for an action from a script, and otherwise "".
func (a Action) At() string {
	if a.Origin == "" {
		return ""
	}
	return " at " + a.Origin
}

// IsWait reports whether the action waits for a condition, and so fails if the program exits first.
func (a Action) IsWait() bool { return a.role() == roleWait || a.role() == roleReach }

// IsInput reports whether the action sends input.
func (a Action) IsInput() bool { return a.role() == roleInput || a.role() == roleReach }

// Has reports whether the action has a trait.
func (a Action) Has(trait Trait) bool {
	known, _ := lookUp(a.Name)
	return known.traits&trait != 0
}

// Awaited says what a wait is for, as in: a new "Saved".
func (a Action) Awaited() string {
	known, _ := lookUp(a.Name)
	return strings.Replace(cmp.Or(known.awaits, "%s"), "%s", strconv.Quote(string(a.Text)), 1)
}

func (a Action) role() role {
	known, _ := lookUp(a.Name)
	return known.role
}

// Secret returns the text that must not be repeated in messages or recordings, or "".
func (a Action) Secret() string {
	if a.Has(Secret) {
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
func parseLiteral(name, text string) (a Action, err error) {
	a = New(name, text)
	if known, _ := lookUp(name); known.readValue != nil {
		a.Value, err = known.readValue(text)
	}
	switch {
	case err != nil && a.Has(Secret) && !upperCaseName.MatchString(text): // the text may be the secret itself
		return a, fmt.Errorf("--%s: %w", name, err)
	case err != nil:
		return a, fmt.Errorf("%v: %w", a, err)
	}
	if err := a.Check(); err != nil {
		return a, fmt.Errorf("%v: %w", a, err)
	}
	return a, nil
}

// absolutePath is the readValue of a step that opens its file only when it runs, because an earlier step may write the file.
func absolutePath(name string) ([]byte, error) {
	path, err := filepath.Abs(name)
	return []byte(path), err
}

var upperCaseName = regexp.MustCompile(`^[A-Z_][A-Z_\d]*$`)

func readVariable(name string) ([]byte, error) {
	value, isSet := os.LookupEnv(name)
	if !isSet {
		return nil, errors.New("that variable is not set; export it, and give its name, not its value")
	}
	return []byte(value), nil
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

// Check validates an action.
func (a Action) Check() error {
	_, err := a.compile()
	return err
}
