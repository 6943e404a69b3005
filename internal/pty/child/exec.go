package child

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Term is the terminal type that a program is told.
const Term = "xterm-256color"

// An ExecError means that the program was not found, or could not be run.
type ExecError struct {
	Program string
	Err     error
}

func (e *ExecError) Error() string { return fmt.Sprintf("cannot run %q: %v", e.Program, e.Err) }

// Status returns what env(1) would: 127 if the program was not found, else 126.
func (e *ExecError) Status() int {
	if errors.Is(e.Err, fs.ErrNotExist) || errors.Is(e.Err, errNotOnPath) {
		return 127
	}
	return 126
}

var errNotOnPath = errors.New("not found in PATH")

// lookPath searches the program's own PATH, from its own folder.
func lookPath(name, dir string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	search := "/usr/local/bin:/usr/bin:/bin"
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			search = value
		}
	}
	failure := errNotOnPath
	for folder := range strings.SplitSeq(search, ":") {
		path := cmp.Or(folder, ".") + "/" + name
		if info, err := os.Stat(within(dir, path)); err != nil || info.IsDir() {
			continue
		}
		if unix.Access(within(dir, path), unix.X_OK) == nil {
			return path, nil
		}
		failure = syscall.EACCES
	}
	return "", failure
}

func within(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

// isScript reports whether a file that the kernel will not run looks like text.
func isScript(path, dir string) bool {
	file, err := os.Open(within(dir, path))
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	return bytes.IndexByte(head[:n], 0) < 0
}

// Sets reports whether the program would get a variable, even an empty one.
func (s Spec) Sets(name string) bool {
	_, inherited := os.LookupEnv(name)
	return inherited || slices.ContainsFunc(s.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// outerTerminal lists the variables that describe the terminal that this
// process runs in. A name that ends in _ is a prefix.
var outerTerminal = [...]string{
	"COLUMNS", "LINES", "TERMCAP", "COLORTERM", "COLORFGBG", "TERM_PROGRAM", "TERM_PROGRAM_VERSION",
	"TERM_SESSION_ID", "TERM_FEATURES", "TERMINAL_EMULATOR", "LC_TERMINAL", "LC_TERMINAL_VERSION", "TMUX", "TMUX_PANE",
	"STY", "WINDOW", "WINDOWID", "VTE_VERSION", "XTERM_VERSION", "INSIDE_EMACS", "GPG_TTY", "SSH_TTY", "ZELLIJ",
	"ZELLIJ_", "KITTY_", "WEZTERM_", "ITERM_", "KONSOLE_", "WT_", "ALACRITTY_", "GHOSTTY_", "GNOME_TERMINAL_",
}

func environment(spec Spec, mark string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(outerTerminal[:], func(outer string) bool {
			return name == outer || strings.HasSuffix(outer, "_") && strings.HasPrefix(name, outer)
		})
	})
	added := []string{"TERM=" + Term, mark}
	if dir, err := filepath.Abs(spec.Dir); spec.Dir != "" && err == nil {
		added = append(added, "PWD="+dir)
	}
	for _, entry := range append(added, spec.Env...) {
		name, _, _ := strings.Cut(entry, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), entry)
	}
	return env
}

// Check names what is wrong with a spec that came from a command line.
func (s Spec) Check() error {
	if len(s.Args) == 0 {
		return errors.New("no program to run; name one after --")
	}
	for _, entry := range s.Env {
		if strings.Index(entry, "=") < 1 {
			return fmt.Errorf("--env %q is not NAME=VALUE", entry)
		}
	}
	if err := s.Size.Check(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	return nil
}
