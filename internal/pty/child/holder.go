package child

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// When a session's leader exits, the kernel hangs up on the foreground group. That
// would kill the tee of a script that begins with exec > >(tee log), with output
// still to write. So a program in a pipe has a holder, which leads the session in its
// place and stays until such filters are done:
//
//	ptycap            the owner
//	└─ holder         this executable again; Tree.Leader
//	   └─ bash job    the program; it leads the foreground group
//	      └─ tee log
//
// The holder's command line is NAME holderFlag REPORT-FD TERMINAL-FD PATH ARG0 ARG...
const holderFlag = "--hold-terminal"

// heldPrefix goes before each of the program's variables on their way through the
// holder, so that those meant for the program, such as GODEBUG, do not act on it.
const heldPrefix = "HELD_"

// These variables of a holder's environment pass on the fields of the spec.
const (
	needsDevTTY  = "HOLDER_NEEDS_DEV_TTY"
	keepsDaemons = "HOLDER_KEEPS_DAEMONS"
)

const cutMessage = "output may be incomplete: a process that the program left behind had not finished; " +
	"make the program wait for that process, or redirect the output of that process"

// errNoDevTTY means that a program would read its secret from stdin. reportNoDevTTY stands for it in a holder's report.
var errNoDevTTY = errors.New("--dev-tty cannot work here, because this system does not let a program open /dev/tty; " +
	"leave the option out, so that the terminal is the program's stdin")

const reportNoDevTTY = syscall.Errno(255)

// errNoHolder is a failure to start for which the program is not to blame.
var errNoHolder = errors.New("cannot start a second copy of this executable")

// forkExecHeld is forkExec by way of a holder. It returns the holder's id and the pipe of its reports, once the program is running.
func forkExecHeld(path string, spec Spec, attr *syscall.ProcAttr, tty *os.File) (pid int, report *os.File, err error) {
	self, err := executable()
	if err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errNoHolder, err)
	}
	// The holder inherits its files under the numbers that they have here. A fixed number
	// could displace a file that the caller passes to the program, as with 3<list.
	terminal, err := syscall.Dup(int(tty.Fd()))
	if err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errNoHolder, err)
	}
	defer syscall.Close(terminal)
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errNoHolder, err)
	}
	ours, theirs := ends[0], ends[1]
	syscall.CloseOnExec(ours)
	report = os.NewFile(uintptr(ours), "holder")

	holderArgs := append([]string{os.Args[0], holderFlag, strconv.Itoa(theirs), strconv.Itoa(terminal), path}, spec.Args...)
	holderAttr := *attr
	holderAttr.Env = append(holderEnvironment(attr.Env),
		needsDevTTY+"="+strconv.FormatBool(spec.DevTTY), keepsDaemons+"="+strconv.FormatBool(spec.KeepDaemons))
	pid, err = syscall.ForkExec(self, holderArgs, &holderAttr)
	syscall.Close(theirs)
	if err != nil {
		report.Close()
		return 0, nil, fmt.Errorf("%w: %w", errNoHolder, err)
	}
	if err := readReport(report); err != nil {
		_, _ = syscall.Wait4(pid, nil, 0, nil) // it ends after a failure
		report.Close()
		return 0, nil, err
	}
	return pid, report, nil
}

// executable is os.Executable, also where there is no /proc.
func executable() (string, error) {
	if path, err := os.Executable(); err == nil {
		return path, nil
	}
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func holderEnvironment(programEnv []string) []string {
	env := []string{"GOMAXPROCS=1"} // it starts sooner with fewer threads
	for _, entry := range programEnv {
		env = append(env, heldPrefix+entry)
	}
	return env
}

func programEnvironment() (env []string) {
	for _, held := range os.Environ() {
		if entry, ok := strings.CutPrefix(held, heldPrefix); ok {
			env = append(env, entry)
		}
	}
	return env
}

// readReport returns the error with which the program has failed to start, if any.
func readReport(report io.Reader) error {
	var errno [1]byte
	if _, err := io.ReadFull(report, errno[:]); err != nil {
		return fmt.Errorf("%w: the copy exited immediately", errNoHolder)
	}
	switch reported := syscall.Errno(errno[0]); reported {
	case 0:
		return nil
	case reportNoDevTTY:
		return errNoDevTTY
	default:
		return reported
	}
}

func writeReport(fd int, startErr error) {
	errno, _ := errors.AsType[syscall.Errno](startErr) // startInForeground has no other kind of error
	_, _ = syscall.Write(fd, []byte{byte(errno)})      // it fails only if the owner has gone
}

// HoldIfHolder makes this process a holder, and ends it afterwards, if it was
// started as one. Every program that sets [Spec.Piped], [Spec.DevTTY], [Spec.MayStop] or [Spec.KeepDaemons] must call this first.
func HoldIfHolder() {
	if len(os.Args) < 6 || os.Args[1] != holderFlag {
		return
	}
	report, reportErr := strconv.Atoi(os.Args[2])
	terminal, terminalErr := strconv.Atoi(os.Args[3])
	if reportErr == nil && terminalErr == nil {
		os.Exit(hold(report, terminal, os.Args[4], os.Args[5:]))
	}
}

// hold is the whole life of a holder. It returns the program's status.
func hold(report, terminal int, path string, args []string) int {
	runtime.LockOSThread() // on Linux, the program is killed when the thread that started it ends
	adoptsOrphans := becomeSubreaper()
	syscall.CloseOnExec(report)
	syscall.CloseOnExec(terminal)
	owner := os.Getppid()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)

	first, _ := unix.IoctlGetTermios(terminal, getTermios) // the program cannot start if this fails
	program, err := startInForeground(terminal, path, args)
	writeReport(report, err)
	if err != nil {
		return 1
	}
	hungUp := make(chan struct{}, 1)
	go relay(signals, terminal, owner, program, hungUp) // ends with this process

	isInPipe := !isSameFile(syscall.Stdin, terminal)
	status := awaitExit(program, isInPipe)
	if now, err := unix.IoctlGetTermios(terminal, getTermios); err == nil {
		_, _ = syscall.Write(report, []byte{changedSettings(first, now)}) // it fails only if the owner has gone
	}
	keeps := os.Getenv(keepsDaemons) == "true"
	if keeps {
		awaitDetached(program, hungUp)
	}
	if isInPipe && drain(program, adoptsOrphans, keeps, hungUp) {
		signal.Ignore(syscall.SIGPIPE) // a closed stderr must not change the status
		fmt.Fprintf(os.Stderr, "%s: %s\n", filepath.Base(os.Args[0]), cutMessage)
		return cmp.Or(status, 1)
	}
	return status
}

// startInForeground makes the terminal this session's, and starts the program in a group
// of its own, so that kill 0 and kill -- -$$ reach its processes and no other.
func startInForeground(terminal int, path string, args []string) (pid int, err error) {
	if err := unix.IoctlSetInt(terminal, unix.TIOCSCTTY, 0); err != nil {
		return 0, err
	}
	if os.Getenv(needsDevTTY) == "true" {
		tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
		if err != nil {
			return 0, reportNoDevTTY
		}
		tty.Close()
	}
	sys := sessionLeader()
	sys.Setsid = false
	sys.Setctty = false
	sys.Foreground = true
	sys.Ctty = terminal
	return forkExec(path, args, &syscall.ProcAttr{Env: programEnvironment(), Files: []uintptr{0, 1, 2}, Sys: sys})
}

// relay sends each signal where it would have gone without a holder: the terminal's
// hang-up to the program, and the program's kill $PPID to the owner.
func relay(signals <-chan os.Signal, terminal, owner, program int, hungUp chan<- struct{}) {
	for received := range signals {
		number, _ := received.(syscall.Signal)
		switch {
		case number == syscall.SIGHUP && mayBeHungUp(terminal):
			notify(hungUp)
			// An owner that finds the program signals it too, which would run a trap twice.
			ownerFindsProgram := endsWithOwner && canList()
			if !ownerFindsProgram && isInOurSession(program) { // once it has ended, its id may be reused
				hangUpOn(program)
			}
		case os.Getppid() == owner:
			_ = syscall.Kill(owner, number) // it may have just ended
		}
	}
}

// mayBeHungUp tells the terminal's SIGHUP from one that a process has sent. Only on Linux does the terminal surely show it.
func mayBeHungUp(terminal int) bool {
	_, err := unix.IoctlGetTermios(terminal, getTermios)
	return err != nil || runtime.GOOS != "linux"
}

func isSameFile(a, b int) bool {
	var first, second unix.Stat_t
	areOpen := unix.Fstat(a, &first) == nil && unix.Fstat(b, &second) == nil
	return areOpen && first.Dev == second.Dev && first.Ino == second.Ino
}

func isInOurSession(pid int) bool {
	session, _ := unix.Getsid(pid)
	return session == os.Getpid()
}

func hangUpOn(pid int) {
	_ = syscall.Kill(pid, syscall.SIGHUP)  // it may have just ended
	_ = syscall.Kill(pid, syscall.SIGCONT) // in case it is stopped
}

// awaitExit reaps orphans until the program ends, and returns its status as [Child.Status] does.
// A program in a pipe is resumed if it suspends itself.
func awaitExit(program int, isInPipe bool) int {
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WUNTRACED, nil) // with a child left, it can only be interrupted
		switch {
		case pid != program:
		case status.Exited():
			return status.ExitStatus()
		case status.Signaled():
			return 128 + int(status.Signal())
		case status.StopSignal() == syscall.SIGTSTP && isInPipe: // no shell is there to resume it
			_ = syscall.Kill(-program, syscall.SIGCONT)
		}
	}
}
