package child

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Write sends input. It blocks while the terminal's input queue is full, until ctx is done. It returns the
// number of bytes written. Calls must not overlap.
func (c *Child) Write(ctx context.Context, data []byte) (int, error) {
	if !c.tree.adoptsOrphans {
		c.monitor.scan() // the input may make a parent exit, after which its children cannot be traced
		notify(c.hadIO)
	}
	return c.write(ctx, data)
}

func (t *terminal) write(ctx context.Context, data []byte) (int, error) {
	n, err := t.writeNow(data)
	if n == len(data) || errors.Is(err, os.ErrClosed) {
		return n, err
	}
	more, err := t.awaitWrite(ctx, data[n:])
	return n + more, err
}

// writeNow writes as much as there is room for.
func (t *terminal) writeNow(data []byte) (int, error) {
	var n int
	err := os.ErrClosed
	withFd(t.master, func(fd int) { n, err = unix.Write(fd, data) })
	return max(n, 0), err
}

// awaitWrite writes everything, unless ctx ends first.
func (t *terminal) awaitWrite(ctx context.Context, data []byte) (int, error) {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = t.master.SetWriteDeadline(time.Now())
		close(interrupted)
	})
	n, err := t.master.Write(data)
	if !stop() { // the deadline must not outlast this write
		<-interrupted
		_ = t.master.SetWriteDeadline(time.Time{})
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, context.Cause(ctx)
	}
	return n, err
}

// FlushLine lets a program in canonical mode read an unfinished line, as Ctrl+D does, but without echoing that key. next is
// the line's next byte, and sent reports whether FlushLine sent that byte too. The program must have read all earlier lines.
func (t *terminal) FlushLine(ctx context.Context, next byte) (sent bool, err error) {
	t.settleInput() // earlier input is still to be processed
	settings := t.settings()
	if settings == nil {
		return false, os.ErrClosed
	}
	eofWorks := !keepsEOFQueued && settings.Cc[unix.VEOF] != disabledCharacter
	isSpecial := slices.Contains(settings.Cc[:], next)
	if eofWorks || isSpecial {
		return false, t.flushWithEOF(ctx, settings)
	}
	return true, t.flushWith(ctx, next, settings)
}

// flushWith sends last as a temporary end-of-line character (VEOL), which delivers the line without adding a byte to it.
func (t *terminal) flushWith(ctx context.Context, last byte, settings *unix.Termios) error {
	usual := settings.Cc[unix.VEOL]
	if err := t.setEndOfLine(last); err != nil {
		return err
	}
	_, err := t.write(ctx, []byte{last})
	t.settleInput() // while the byte still ends a line
	return errors.Join(err, t.setEndOfLine(usual))
}

// setEndOfLine rereads the other settings, because the program may have changed them.
func (t *terminal) setEndOfLine(character byte) error {
	settings := t.settings()
	if settings == nil {
		return os.ErrClosed
	}
	settings.Cc[unix.VEOL] = character
	return t.apply(settings)
}

func (t *terminal) flushWithEOF(ctx context.Context, settings *unix.Termios) (err error) {
	if echoesEOF {
		quiet := *settings
		quiet.Lflag &^= unix.ECHO
		if err := t.apply(&quiet); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, t.apply(settings)) }()
	}
	_, err = t.write(ctx, []byte{settings.Cc[unix.VEOF]})
	t.settleInput() // before the echo is back on
	return err
}

// settleInput makes the terminal process any input in transit under the current settings. That is a side
// effect of polling; see inputPending.
func (t *terminal) settleInput() { t.Unread() }

// Unread returns the number of bytes that the program could read, and has not.
// Zero is exact, even just after a write. Any other number is a lower bound: the
// terminal counts one buffer's worth, and may not yet have added the last write.
// In canonical mode, an unfinished line cannot be read, and so does not count.
func (t *terminal) Unread() (count int) {
	withFd(t.slave, func(fd int) {
		wasPending := inputPending(fd)
		count = inputCount(fd)
		// A pending EOF has no bytes. The second poll rules out input that the program has just read.
		if count == 0 && wasPending && inputPending(fd) {
			count = 1
		}
	})
	return count
}

func inputCount(fd int) int {
	count, _ := unix.IoctlGetInt(fd, countInput)
	return count
}

// hasBlockedReader reports whether some process is known to be blocked in a read of the terminal. On Linux, the probe can
// make the program's simultaneous non-blocking read fail with EAGAIN, so call it only while the program has nothing to read.
func (t *terminal) hasBlockedReader() (blocked bool) {
	withFd(t.slave, func(fd int) { blocked = t.showsReader && beingRead(fd) })
	return blocked
}
