package child

import "time"

// Detecting what the program waits for.
const (
	// shortTimeout is the longest timeout with which a wait for the terminal counts as [Activity.WakesItself]. It
	// covers the escape timeout of vim and ncurses: they read ESC, wait for more, and only then act on the Escape key.
	shortTimeout = time.Second

	// sameWait is how long Activity assumes that a single-threaded program has started no process, if it is back in the same wait
	// for the terminal. A line editor waits, reads a key, echoes it and waits again, so this saves a walk of the tree per key.
	sameWait = 5 * time.Millisecond
)

// Tracking descendants without a subreaper. In (setsid sleep 8 &), the subshell is
// the only link to sleep, so a scan must see sleep before the subshell ends. Scans
// are frequent after input or output, and grow rarer while the program is quiet.
const (
	// minScanPause is shorter than the life of most programs that start a daemon.
	minScanPause = 10 * time.Millisecond
	// maxScanPause keeps the cost of an idle session near nothing.
	maxScanPause = 500 * time.Millisecond
)

// A Grace is the time between SIGHUP and SIGKILL.
type Grace struct {
	// Handling applies while a process that does not ignore SIGHUP is alive, since it may be saving its work.
	Handling time.Duration
	// Ignoring applies to the other processes.
	Ignoring time.Duration
}

// DefaultGrace applies unless the user sets a grace period.
var DefaultGrace = Grace{Handling: 5 * time.Second, Ignoring: 500 * time.Millisecond}

// Ending the tree: SIGHUP, the grace period, SIGKILL, and then killTimeout until we give up.
const (
	// killTimeout is how long a process may take to exit after SIGKILL.
	killTimeout = 5 * time.Second
	// rescanEvery is how often to check which processes are left. The kernel tells
	// us only of our own children's exits, not of those further down.
	rescanEvery = 10 * time.Millisecond
)

// Waiting for the filters of a piped program that has ended. Each limit ends the wait with a failure.
const (
	// unsureLimit is the timeout without evidence that a filter is draining. It is long enough for tee to start
	// and finish on a busy machine, and is the most that a daemon can delay a script.
	unsureLimit = 500 * time.Millisecond
	// asleepLimit is how long filters may sleep without reading input, and how long a daemon has to detach. A
	// filter may pause, but the sleep in "echo | sleep 100 &" is indistinguishable from a filter.
	asleepLimit = 2 * time.Second
	// workingLimit is how long filters may run without reading input. sort does most of its work after its
	// input has ended, but "echo | yes &" never stops.
	workingLimit = 30 * time.Second
	// drainPause is the interval between polls of the filters, and so roughly the time that a tee adds to a run.
	drainPause = 2 * time.Millisecond
)
