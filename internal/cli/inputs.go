package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// An Input is an open file or stdin.
type Input struct {
	io.Reader
	Name string
}

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// EachInput calls use on each named file, or on stdin if no file is named. An input that fails is reported, and
// the remaining inputs are still used. Only a write error or a usage error is returned.
func (e *Env) EachInput(names []string, use func(Input) error) error {
	if len(names) == 0 {
		if IsTerminal(os.Stdin) {
			return Usagef("stdin is a terminal: pipe data in or name a file; see %s --help", e.tool.Name)
		}
		names = []string{"-"}
	}
	for _, name := range names {
		err := withInput(name, use)
		if errors.As(err, new(outputError)) || errors.As(err, new(usageError)) {
			return err
		}
		if err != nil {
			e.Fail(fmt.Errorf("%s: %w", inputName(name), Cause(err)))
		}
	}
	return nil
}

func inputName(name string) string {
	if name == "-" {
		return "stdin"
	}
	return name
}

func withInput(name string, use func(Input) error) error {
	if name == "-" {
		return use(Input{Reader: os.Stdin, Name: inputName(name)})
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(Input{Reader: file, Name: name})
}
