package child

// A wait is what some sleeping threads are waiting for.
type wait struct {
	terminal    Answer // whether any of the threads waits for the terminal
	wakesItself bool   // as in Activity
	onlyReads   bool   // as in Activity
	amongOthers bool   // the same call watches more descriptors than the terminal
	// hasOtherThreads means that the process that waits for the terminal is, or may be, multithreaded.
	hasOtherThreads bool
	woken           bool // a thread has woken since it was sampled asleep
	// onUnixSocket means that a thread waits on a Unix socket, over which it may have passed the terminal to a
	// process outside the tree, as tmux and ssh do.
	onUnixSocket bool
}

// and combines the waits of two sets of threads. If any thread waits for the terminal, the timers of the threads that do not are ignored.
func (w wait) and(other wait) wait {
	both := wait{
		terminal:        No,
		wakesItself:     w.wakesItself || other.wakesItself,
		onlyReads:       w.onlyReads || other.onlyReads,
		amongOthers:     w.amongOthers || other.amongOthers,
		hasOtherThreads: w.hasOtherThreads || other.hasOtherThreads,
		woken:           w.woken || other.woken,
		onUnixSocket:    w.onUnixSocket || other.onUnixSocket,
	}
	switch {
	case w.terminal == Yes && other.terminal == Yes:
		both.terminal = Yes
		both.wakesItself = w.wakesItself && other.wakesItself
	case w.terminal == Yes:
		both.terminal = Yes
		both.wakesItself = w.wakesItself
	case other.terminal == Yes:
		both.terminal = Yes
		both.wakesItself = other.wakesItself
	case w.terminal == Unsure, other.terminal == Unsure:
		both.terminal = Unsure
	}
	return both
}
