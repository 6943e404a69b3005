package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/keys"
)

// ErrNotReading means that input was not all sent, because the program has stopped reading.
var ErrNotReading = errors.New("the program is not reading its input, so not all of it was sent")

// errLineCut means that the program may read the EOF character that flushed a long line as part of that line.
var errLineCut = errors.New("the program left canonical mode in the middle of a long line, " +
	"which may have gained a byte; wait for its prompt first")

// closePaste is an empty reply, which is queued only to make transmit send writer.unsentBracket.
const closePaste = ""

// A writer is the state of the writes to the program.
type writer struct {
	lock lock // held for one write, by a Send or by a reply

	// unsentBracket closes an interrupted paste, and must be sent before anything else. It is guarded by lock.
	unsentBracket string
	// column counts the bytes of the unfinished line, in canonical mode. It is guarded by Keyboard.turn.
	column int
}

// write sends data. In canonical mode the terminal would silently truncate a long line, so the line is flushed to the
// program in pieces, as Ctrl+D does.
func (k *Keyboard) write(ctx context.Context, data string, discipline child.Discipline) error {
	for data != "" {
		n := k.writer.fit(data, discipline)
		if err := k.transmit(ctx, data[:n]); err != nil {
			return err
		}
		data = data[n:]
		if data == "" {
			break
		}
		sent, err := k.flushLine(ctx, data[0])
		if err != nil {
			return err
		}
		if sent {
			data = data[1:]
		}
		discipline = k.program.Discipline()
	}
	return nil
}

// fit returns how much of data the terminal can take before a line is too long.
func (w *writer) fit(data string, d child.Discipline) int {
	if d.Raw {
		w.column = 0
		return len(data)
	}
	for i := range len(data) {
		switch b := data[i]; {
		case b == '\n' || b == '\r' || b == d.EOF:
			w.column = 0
		case w.column == child.MaxLine:
			return i
		default:
			w.column++
		}
	}
	return len(data)
}

// flushLine makes room in a full line. It waits until the program is reading, because a program that enabled raw mode
// first would read the EOF character. sent reports whether next, the byte that did not fit, was sent too.
func (k *Keyboard) flushLine(ctx context.Context, next byte) (sent bool, err error) {
	raw, err := k.awaitUnlessRaw(ctx, func(o state.Observation) bool { return o.MayWait() && !o.Unread })
	if err != nil {
		return false, err
	}
	if raw {
		return false, nil // raw mode has no limit on a line
	}
	sent, err = k.program.FlushLine(ctx, next)
	if errors.Is(err, os.ErrClosed) || err != nil && ctx.Err() != nil {
		return false, writeFailure(ctx)
	}
	if err != nil {
		return false, fmt.Errorf("cannot send a long line to the program: %w", err)
	}
	k.writer.column = 0
	raw, err = k.awaitUnlessRaw(ctx, func(o state.Observation) bool { return !o.Unread })
	if raw && !sent {
		return false, errLineCut
	}
	return sent, err
}

// awaitUnlessRaw polls until done is satisfied, or the program is in raw mode, for up to Options.WriteTimeout.
func (k *Keyboard) awaitUnlessRaw(ctx context.Context, done func(state.Observation) bool) (raw bool, err error) {
	gaveUp := false
	err = k.terminal.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool {
		raw = o.Raw
		if raw || done(o) {
			return true
		}
		gaveUp = k.WriteTimeout > 0 && o.Elapsed >= k.WriteTimeout
		return gaveUp
	})
	if gaveUp {
		return false, ErrNotReading
	}
	return raw, err
}

// writeFailure says why a write has failed. Unless ctx has ended, only a closed terminal refuses input.
func writeFailure(ctx context.Context) error { return cmp.Or(context.Cause(ctx), live.ErrEnded) }

// transmit writes data with no other write interleaved. If a paste is interrupted, its closing bracket is sent as
// soon as the program reads again.
func (k *Keyboard) transmit(ctx context.Context, data string) error {
	if err := k.lockWriter(ctx); err != nil {
		return err
	}
	w := &k.writer
	defer w.lock.release()
	n, err := k.deliver(ctx, w.unsentBracket)
	w.unsentBracket = w.unsentBracket[n:]
	if err != nil {
		return err
	}
	n, err = k.deliver(ctx, data)
	if err != nil && n > 0 && isBracketed(data) {
		w.unsentBracket = unsentBrackets(data, n)
		k.terminal.QueueReply(closePaste)
	}
	return err
}

func isBracketed(data string) bool {
	return strings.HasPrefix(data, keys.PasteStart) && strings.HasSuffix(data, keys.PasteEnd)
}

// unsentBrackets returns the unsent parts of both brackets of a paste, after n bytes have been sent.
func unsentBrackets(paste string, n int) string {
	opening := paste[n:max(n, len(keys.PasteStart))]
	closing := paste[max(n, len(paste)-len(keys.PasteEnd)):]
	return opening + closing
}

func (k *Keyboard) lockWriter(ctx context.Context) error {
	if k.writer.lock.tryAcquire() {
		return nil
	}
	if k.WriteTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, k.WriteTimeout, ErrNotReading)
		defer cancel()
	}
	return k.writer.lock.acquire(ctx)
}

// deliver writes data, and returns how many bytes were written.
func (k *Keyboard) deliver(ctx context.Context, data string) (written int, err error) {
	if data == "" {
		return 0, nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stop := context.AfterFunc(k.terminal.Context(), func() { cancel(live.ErrEnded) })
	defer stop()
	if k.WriteTimeout > 0 {
		return k.deliverWithTimeout(ctx, data)
	}
	return k.writeOnce(ctx, data)
}

// deliverWithTimeout fails when the program has read nothing for Options.WriteTimeout. A full input queue hides a slow reader's
// progress, so data is sent in pieces, each after the previous piece has been read. The pieces grow while the program keeps up.
func (k *Keyboard) deliverWithTimeout(ctx context.Context, data string) (written int, err error) {
	const maxPiece = 64 << 10
	piece := child.MaxLine
	for {
		end := min(written+piece, len(data))
		n, err := k.writeWithin(ctx, k.WriteTimeout, data[written:end])
		written += n
		if err != nil || written == len(data) {
			return written, err
		}
		start := time.Now()
		if !k.awaitAllRead(ctx) { // the input queue may still have room for the rest
			n, err = k.writeWithin(ctx, slowPiece, data[written:])
			return written + n, err
		}
		piece = min(2*piece, maxPiece)
		if time.Since(start) > slowPiece {
			piece = child.MaxLine
		}
	}
}

// awaitAllRead waits until the program has read all its input. It returns false if nothing is read for Options.WriteTimeout.
func (k *Keyboard) awaitAllRead(ctx context.Context) bool {
	unread := k.program.Unread()
	progressed := time.Now()
	for unread > 0 {
		waited := time.Since(progressed)
		if waited >= k.WriteTimeout || k.terminal.Sleep(ctx, live.PollInterval(waited)) != nil {
			return false
		}
		if now := k.program.Unread(); now != unread {
			unread = now
			progressed = time.Now()
		}
	}
	return true
}

func (k *Keyboard) writeWithin(ctx context.Context, limit time.Duration, data string) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrNotReading)
	defer cancel()
	return k.writeOnce(ctx, data)
}

func (k *Keyboard) writeOnce(ctx context.Context, data string) (int, error) {
	n, err := k.program.Write(ctx, []byte(data))
	if err != nil {
		return n, writeFailure(ctx)
	}
	return n, nil
}
