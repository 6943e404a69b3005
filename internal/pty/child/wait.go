package child

// A wait is what some sleeping threads are waiting for.
type wait struct {
	terminal    Answer // one waits for the terminal
	wakesItself bool   // as in Activity
	onlyReads   bool   // likewise
	amongOthers bool   // the same call watches more descriptors than the terminal
	// hasOtherThreads means that the process which waits for the terminal has more than one, or may have.
	hasOtherThreads bool
	woken           bool // one has woken since it was seen to sleep
	// onUnixSocket means that one waits on a Unix socket, over which it may have
	// sent the terminal to a process outside the tree, as tmux and ssh do.
	onUnixSocket bool
}

// and returns the wait of two sets of threads together. Once one of them waits
// for the terminal, the timers of those that do not are of no account.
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
