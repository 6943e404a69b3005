package session

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
)

// maxReplies bounds the answers that wait for a program that does not read them.
const maxReplies = 1024

// ErrNotReading means that input was not all sent, because the program has stopped reading.
var ErrNotReading = errors.New("the program is not reading its input, so not all of it was sent")

// errLineCut means that a program may read the character that handed over a long line as a part of it.
var errLineCut = errors.New("the program left canonical mode in the middle of a long line, which may have gained a byte; wait for its prompt first")

// A wire is the way to the program.
type wire struct {
	patience time.Duration
	lock     chan struct{} // held for one write, by a Send or by a reply
	owed     string        // what must come before anything else; it belongs to the holder of lock

	column int // bytes in the unfinished line, in canonical mode; it belongs to the holder of the keyboard's turn
}

// write sends data. In canonical mode the terminal would silently cut a long
// line, so the line is handed to the program in pieces, as Ctrl+D does.
func (s *Session) write(ctx context.Context, data string, discipline child.Discipline) error {
	for data != "" {
		n := s.wire.fit(data, discipline)
		if err := s.transmit(ctx, data[:n]); err != nil {
			return err
		}
		if data = data[n:]; data != "" {
			if err := s.handOver(ctx); err != nil {
				return err
			}
			discipline = s.program.Discipline()
		}
	}
	return nil
}

// fit returns how much of data the terminal can take before a line is too long.
func (w *wire) fit(data string, d child.Discipline) int {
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

// handOver makes room in a line that is full. It waits for the program to be
// reading, because one that turned raw mode on first would read the EOF character.
func (s *Session) handOver(ctx context.Context) error {
	raw := false
	await := func(done func(observation) bool) error {
		gaveUp := false
		err := s.observe(ctx, onOutput, func(o observation) bool {
			raw = o.Raw
			gaveUp = !done(o) && s.wire.patience > 0 && o.elapsed >= s.wire.patience
			return done(o) || gaveUp
		})
		if gaveUp {
			return ErrNotReading
		}
		return err
	}
	if err := await(func(o observation) bool { return o.Raw || o.mayWait() && !o.unread }); err != nil || raw {
		return err
	}
	if err := s.program.HandOver(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), ErrEnded)
	}
	s.wire.column = 0
	if err := await(func(o observation) bool { return o.Raw || !o.unread }); err != nil || !raw {
		return err
	}
	return errLineCut
}

// transmit makes one write, which no other comes between. If a paste is cut
// short, its closing bracket goes as soon as the program reads again.
func (s *Session) transmit(ctx context.Context, data string) error {
	if err := s.lockWire(ctx); err != nil {
		return err
	}
	defer func() { <-s.wire.lock }()
	n, err := s.deliver(ctx, s.wire.owed)
	if s.wire.owed = s.wire.owed[n:]; err != nil {
		return err
	}
	n, err = s.deliver(ctx, data)
	if err != nil && n > 0 && strings.HasPrefix(data, pasteStart) && strings.HasSuffix(data, pasteEnd) {
		s.wire.owed = data[n:max(n, len(pasteStart))] + data[max(n, len(data)-len(pasteEnd)):]
		s.reply("")
	}
	return err
}

func (s *Session) lockWire(ctx context.Context) error {
	select {
	case s.wire.lock <- struct{}{}:
		return nil
	default:
	}
	if s.wire.patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.wire.patience, ErrNotReading)
		defer cancel()
	}
	return acquire(ctx, s.wire.lock)
}

// deliver writes data, and returns how much of it has gone.
func (s *Session) deliver(ctx context.Context, data string) (written int, err error) {
	if data == "" {
		return 0, nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.reading, func() { cancel(ErrEnded) })()
	if s.wire.patience > 0 {
		return s.deliverPatiently(ctx, data)
	}
	if written, err = s.program.Write(ctx, []byte(data)); err != nil {
		return written, cmp.Or(context.Cause(ctx), ErrEnded) // only a closed terminal refuses input
	}
	return written, nil
}

// deliverPatiently fails when the program has read nothing for the session's patience. A full
// terminal does not show a slow reader's progress, so that gets no more than the terminal counts.
func (s *Session) deliverPatiently(ctx context.Context, data string) (written int, err error) {
	const maxPiece = 64 << 10
	for piece := child.MaxLine; ; {
		n, err := s.writeWithin(ctx, s.wire.patience, data[written:min(written+piece, len(data))])
		if written += n; err != nil || written == len(data) {
			return written, err
		}
		start := time.Now()
		if !s.awaitAllRead(ctx) { // the terminal may still have room to keep the rest for it
			n, err = s.writeWithin(ctx, lastLook, data[written:])
			return written + n, err
		}
		piece = min(2*piece, maxPiece)
		if time.Since(start) > lastLook {
			piece = child.MaxLine
		}
	}
}

// awaitAllRead gives up when the program has read nothing for the session's patience.
func (s *Session) awaitAllRead(ctx context.Context) bool {
	unread, progressed := s.program.Unread(), time.Now()
	for unread > 0 {
		waited := time.Since(progressed)
		if waited >= s.wire.patience || s.Sleep(ctx, min(max(waited/8, firstLook), lastLook)) != nil {
			return false
		}
		if now := s.program.Unread(); now != unread {
			unread, progressed = now, time.Now()
		}
	}
	return true
}

func (s *Session) writeWithin(ctx context.Context, limit time.Duration, data string) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrNotReading)
	defer cancel()
	n, err := s.program.Write(ctx, []byte(data))
	if err != nil {
		return n, cmp.Or(context.Cause(ctx), ErrEnded)
	}
	return n, nil
}

// reply queues the terminal's answer to a query.
func (s *Session) reply(answer string) {
	s.owedReplies.Add(1)
	select {
	case s.replies <- answer:
	default:
		s.owedReplies.Add(-1)
	}
}

// writeReplies has a goroutine of its own, so that a program that does not read
// cannot stop its output from being read. It ends with the output.
func (s *Session) writeReplies() {
	for {
		select {
		case reply := <-s.replies:
			err := s.transmit(s.reading, reply)                // a program that has gone, or does not read, needs no answer
			for reply == "" && errors.Is(err, ErrNotReading) { // but it does need the end of a paste
				err = s.transmit(s.reading, reply)
			}
			s.owedReplies.Add(-1)
		case <-s.reading.Done():
			return
		}
	}
}
