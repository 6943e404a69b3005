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

// When a session leader exits, the kernel sends SIGHUP to the foreground group. In a script that begins with
// "exec > >(tee log)", that would kill tee before it has written all its output. A piped program therefore
// runs under a holder: a process that leads the session, and stays until such filters have finished:
//
//	ptycap            the owner
//	└─ holder         this executable again; Tree.Leader
//	   └─ bash job    the program; it leads the foreground group
//	      └─ tee log
//
// The holder's command line is NAME holderFlag REPORT-FD TERMINAL-FD PATH ARG0 ARG...
const holderFlag = "--hold-terminal"

// heldPrefix is prepended to the program's environment variables while they pass through the holder, so
// that variables such as GODEBUG do not affect the holder.
const heldPrefix = "HELD_"

// These environment variables pass Spec.DevTTY and Spec.KeepDaemons to the holder.
const (
	needsDevTTY  = "HOLDER_NEEDS_DEV_TTY"
	keepsDaemons = "HOLDER_KEEPS_DAEMONS"
)

const incompleteMessage = "output may be incomplete: a process that the program left behind had not finished; " +
	"make the program wait for that process, or, if it is a server, start it with nohup and redirect its stdout and stderr"

// errNoDevTTY means that the program would read its secret from stdin. A holder reports this error as reportNoDevTTY.
var errNoDevTTY = errors.New("--dev-tty cannot work here, because this system does not let a program open /dev/tty; " +
	"leave the option out, so that the terminal is the program's stdin")

const reportNoDevTTY = syscall.Errno(255)

// errNoHolder means that the holder failed to start, which is not the program's fault.
var errNoHolder = errors.New("cannot start a second copy of this executable")

// forkExecHeld is forkExec through a holder. Once the program is running, it returns the holder's pid and report pipe.
func forkExecHeld(path string, spec Spec, attr *syscall.ProcAttr, tty *os.File) (pid int, report *os.File, err error) {
	self, err := executable()
	if err != nil {
		return 0, nil, fmt.Errorf("%w: %w", errNoHolder, err)
	}
	// The holder inherits these descriptors under their current numbers. A fixed number could displace a
	// descriptor that the caller passes to the program, as with 3<list.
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
		_, _ = syscall.Wait4(pid, nil, 0, nil) // the holder exits after a failure
		report.Close()
		return 0, nil, err
	}
	return pid, report, nil
}

// executable is os.Executable, with a fallback for systems without /proc.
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
	env := []string{"GOMAXPROCS=1"} // the holder starts faster with fewer threads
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

// HoldIfHolder runs the holder and exits, if this process was started as a holder. Every executable that
// sets [Spec.Piped], [Spec.DevTTY], [Spec.MayStop] or [Spec.KeepDaemons] must call this first.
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

// hold is the holder's main function. It returns the program's exit status.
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
	go forwardSignals(signals, terminal, owner, program, hungUp) // ends with this process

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
		fmt.Fprintf(os.Stderr, "%s: %s\n", filepath.Base(os.Args[0]), incompleteMessage)
		return cmp.Or(status, 1)
	}
	return status
}

// startInForeground acquires the controlling terminal, and starts the program in its own process group, so
// that "kill 0" and "kill -- -$$" reach only the program's processes.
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

// forwardSignals sends each signal to the process that would have received it without a holder: the
// terminal's hang-up to the program, and the program's "kill $PPID" to the owner.
func forwardSignals(signals <-chan os.Signal, terminal, owner, program int, hungUp chan<- struct{}) {
	for received := range signals {
		number, _ := received.(syscall.Signal)
		switch {
		case number == syscall.SIGHUP && mayBeHungUp(terminal):
			notify(hungUp)
			// If the owner can find the program, the owner sends SIGHUP itself. A second signal would run a trap twice.
			ownerFindsProgram := endsWithOwner && canList()
			if !ownerFindsProgram && isInOurSession(program) { // after the program exits, its pid may be reused
				hangUpOn(program)
			}
		case os.Getppid() == owner:
			_ = syscall.Kill(owner, number) // it may have just ended
		}
	}
}

// mayBeHungUp distinguishes a terminal hang-up from a SIGHUP sent by a process. The test is reliable only on Linux.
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
		pid, _ := syscall.Wait4(-1, &status, syscall.WUNTRACED, nil) // while a child is left, the only error is EINTR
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
