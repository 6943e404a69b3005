package child

import "time"

// Telling what the program waits for.
const (
	// shortTimeout is the longest timeout with which a wait for the terminal counts
	// as [Activity.WakesItself]. It covers the time that vim and ncurses give an escape
	// sequence to end: they read ESC, wait for more, and only then act on the Escape key.
	shortTimeout = time.Second

	// sameWait is for how long one system call with the same arguments is taken to wait
	// for the same thing. A line editor waits, reads a key, echoes it and waits in the
	// same call again, so this saves most of the cost of Activity for each key.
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

// Ending the tree: SIGHUP, the grace period, SIGKILL, and then killTimeout until we give up.
const (
	// DefaultGrace is how long a tree has between the hang-up and the kill.
	DefaultGrace = 500 * time.Millisecond
	// killTimeout is how long a killed process may take to go.
	killTimeout = 5 * time.Second
	// rescanEvery is how often to check which processes are left. The kernel tells
	// us only of our own children's exits, not of those further down.
	rescanEvery = 10 * time.Millisecond
)
