package child

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// An ExecError means that the program was not found, or could not be run.
type ExecError struct {
	Program string
	Err     error
}

func (e *ExecError) Error() string {
	message := fmt.Sprintf("cannot run %q: %v", e.Program, e.Err)
	if e.Status() == 127 && strings.Contains(e.Program, " ") {
		message += "; no shell is used, so if this is a whole command, give each word as a separate argument"
	}
	return message
}

// Status returns what env(1) would: 127 if the program was not found, else 126.
func (e *ExecError) Status() int {
	if errors.Is(e.Err, fs.ErrNotExist) || errors.Is(e.Err, errNotOnPath) {
		return 127
	}
	return 126
}

var errNotOnPath = errors.New("not found in PATH")

// Start runs the program as the leader of a new session, or under a holder if the spec needs one. If the
// program is at fault, the error is an *ExecError.
//
// Start does not use os/exec. Cmd.Wait would race for the exit status with reap, which must wait for any process in order to
// collect orphans. Also, LookPath uses this process's PATH and directory, whereas Start uses the program's, as env(1) does.
func Start(spec Spec) (*Child, error) {
	if err := checkDir(spec.Dir); err != nil {
		return nil, err
	}
	tree := Tree{Mark: newMark(), owner: os.Getpid()}
	tree.adoptsOrphans = becomeSubreaper()
	tree.inherited = presentChildren()
	env := spec.environment(tree.Mark)
	path, err := lookPath(spec.Args[0], spec.Dir, env)
	if err != nil {
		return nil, &ExecError{Program: spec.Args[0], Err: err}
	}

	terminal, tty, err := openTerminal(spec.Size)
	if err != nil {
		return nil, fmt.Errorf("cannot open a pseudo-terminal: %w", err)
	}
	defer tty.Close()
	if spec.Piped {
		if err := terminal.passThrough(); err != nil {
			terminal.hangUp()
			return nil, fmt.Errorf("cannot set up the pseudo-terminal: %w", err)
		}
	}
	if spec.DevTTY && !slices.ContainsFunc(spec.Env, assigns("GPG_TTY")) {
		env = setEnv(env, "GPG_TTY="+tty.Name()) // gpg prompts through its agent, which has no /dev/tty
	}

	terminal.firstSettings = terminal.settings()
	defer withDefaultSignals()()
	var report *os.File
	if attr := spec.procAttr(env, tty); spec.hasHolder() {
		tree.Leader, report, err = forkExecHeld(path, spec, attr, tty)
	} else {
		tree.Leader, err = forkExec(path, spec.Args, attr)
	}
	if err != nil {
		terminal.hangUp()
		if errors.Is(err, errNoHolder) || errors.Is(err, errNoDevTTY) {
			return nil, err
		}
		return nil, &ExecError{Program: spec.Args[0], Err: err}
	}
	if leader, ok := inspect(tree.Leader); ok {
		tree.Started = leader.started
	}
	c := newChild(tree, terminal)
	if spec.hasHolder() {
		c.monitor.holder = tree.Leader
		c.lastReport = sync.OnceValue(func() []byte {
			defer report.Close()
			last, _ := io.ReadAll(report) // a holder that was killed has written nothing
			return last
		})
	}
	return c, nil
}

// withDefaultSignals catches the signals that this process ignores, until restore is called.
// A program inherits an ignored signal, but starts with the default action for a caught one.
func withDefaultSignals() (restore func()) {
	var ignored []os.Signal
	set := ignoredSignals(os.Getpid())
	for number := syscall.SIGHUP; number < 32; number++ {
		if set&(1<<(number-1)) != 0 {
			ignored = append(ignored, number)
		}
	}
	if ignored == nil {
		return func() {}
	}
	signal.Notify(make(chan os.Signal, 1), ignored...)
	return func() { signal.Ignore(ignored...) }
}

func checkDir(dir string) error {
	if dir == "" {
		return nil
	}
	// With the dot, it also fails for a file, and for a folder that may not be entered.
	if _, err := os.Stat(dir + "/."); err != nil {
		return fmt.Errorf("cannot work in the folder %q: %w", dir, errors.Unwrap(err))
	}
	return nil
}

// procAttr uses tty for each standard stream that the spec does not replace, and as controlling terminal if there is no holder.
func (s Spec) procAttr(env []string, tty *os.File) *syscall.ProcAttr {
	attr := &syscall.ProcAttr{
		Dir:   s.Dir,
		Env:   env,
		Files: []uintptr{tty.Fd(), tty.Fd(), tty.Fd()},
		Sys:   sessionLeader(),
	}
	switch {
	case s.SharesStdin():
		attr.Files = []uintptr{0, 1, 2}
		if s.Piped {
			attr.Files[syscall.Stdout] = tty.Fd()
		}
	case s.Stdin != nil:
		attr.Files[syscall.Stdin] = s.Stdin.Fd()
		attr.Sys.Ctty = syscall.Stdout
	}
	attr.Sys.Setctty = !s.hasHolder()
	return attr
}

// forkExec starts a program. Like execvp(3), it hands a script without a #! line to the shell.
func forkExec(path string, args []string, attr *syscall.ProcAttr) (pid int, err error) {
	pid, err = syscall.ForkExec(path, args, attr)
	if errors.Is(err, syscall.ENOEXEC) && looksLikeText(within(attr.Dir, path)) {
		shellArgs := append([]string{"sh", "--", path}, args[1:]...)
		return syscall.ForkExec("/bin/sh", shellArgs, attr)
	}
	return pid, err
}

func looksLikeText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	return bytes.IndexByte(head[:n], 0) < 0
}

// lookPath searches the PATH in env, for a program that is to run in dir.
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

// within resolves path relative to dir. filepath.Join would remove "..", which is wrong after a symbolic link.
func within(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}
