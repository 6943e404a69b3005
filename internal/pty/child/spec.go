package child

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// Term is the program's TERM.
const Term = "xterm-256color"

// A Spec says what to run.
type Spec struct {
	Args []string    `json:"args"`
	Dir  string      `json:"dir"` // or "" for the current one
	Env  []string    `json:"env"` // NAME=VALUE, on top of this process's
	Size screen.Size `json:"size"`
	// Stdin, if set, takes the place of the terminal as the standard input.
	Stdin *os.File `json:"-"`
	// Piped gives the program this process's stdin and stderr, and a terminal that neither echoes nor adds CR.
	// The program counts as running until its filters are done; see [HoldIfHolder].
	// [Child.AskToEnd] is not for a piped program: its signal would come back to this process.
	Piped bool `json:"-"`
	// DevTTY gives the program this process's stdin, stdout and stderr. The terminal is only its /dev/tty. The
	// notes on filters and AskToEnd under Piped also apply.
	DevTTY bool `json:"-"`
	// MayStop lets SIGTSTP suspend the program, as it would under a shell. The system discards that signal for
	// a session leader, so the program runs under a holder.
	MayStop bool `json:"-"`
	// KeepDaemons has a holder keep the session open after the program exits, until its daemons have detached.
	KeepDaemons bool `json:"-"`
}

// SharesStdin reports whether the program reads this process's stdin, and so needs the terminal only to prompt the user.
func (s Spec) SharesStdin() bool { return s.Piped || s.DevTTY }

func (s Spec) hasHolder() bool { return s.SharesStdin() || s.MayStop || s.KeepDaemons }

// Check validates a spec that came from a command line.
func (s Spec) Check() error {
	if len(s.Args) == 0 {
		return errors.New("no program to run; name one after --")
	}
	for _, entry := range s.Env {
		if name, _, ok := strings.Cut(entry, "="); !ok || name == "" {
			return fmt.Errorf("--env %q is not NAME=VALUE", entry)
		}
	}
	if err := s.Size.Check(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	return nil
}

// Sets reports whether the program's environment would contain the variable, even with an empty value.
func (s Spec) Sets(name string) bool {
	_, inherited := os.LookupEnv(name)
	return inherited || slices.ContainsFunc(s.Env, assigns(name))
}

// environment returns the program's whole environment. mark is the entry of [Tree.Mark].
func (s Spec) environment(mark string) []string {
	env := slices.DeleteFunc(os.Environ(), describesOuterTerminal)
	env = setEnv(env, "TERM="+Term)
	env = setEnv(env, mark)
	if s.Dir != "" {
		if dir, err := filepath.Abs(s.Dir); err == nil {
			env = setEnv(env, "PWD="+dir)
		}
	}
	for _, entry := range s.Env {
		env = setEnv(env, entry)
	}
	return env
}

// setEnv appends a NAME=VALUE entry, and drops any other for that name.
func setEnv(env []string, entry string) []string {
	name, _, _ := strings.Cut(entry, "=")
	env = slices.DeleteFunc(env, assigns(name))
	return append(env, entry)
}

// assigns returns a test for the NAME=VALUE entries of one variable.
func assigns(name string) func(entry string) bool {
	return func(entry string) bool { return strings.HasPrefix(entry, name+"=") }
}

// These variables describe the terminal that this process runs in, which is not the program's.
var (
	outerTerminalNames = []string{
		"COLUMNS", "LINES", "TERMCAP", "COLORTERM", "COLORFGBG",
		"TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "TERM_FEATURES",
		"TERMINAL_EMULATOR", "LC_TERMINAL", "LC_TERMINAL_VERSION",
		"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ",
		"WINDOWID", "VTE_VERSION", "XTERM_VERSION", "INSIDE_EMACS", "GPG_TTY", "SSH_TTY",
	}
	outerTerminalPrefixes = []string{
		"ZELLIJ_", "KITTY_", "WEZTERM_", "ITERM_", "KONSOLE_", "WT_", "ALACRITTY_", "GHOSTTY_", "GNOME_TERMINAL_",
	}
)

func describesOuterTerminal(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(outerTerminalNames, name) || slices.ContainsFunc(outerTerminalPrefixes, hasPrefix)
}
