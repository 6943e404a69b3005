// Package console shows a program's output on a person's own terminal, and
// leaves that terminal as it was found.
//
// The program's queries are answered by the emulator, and its keys come from the
// steps. So the person's terminal gets neither the queries nor the modes for
// input: it would answer them with text that is typed at the next prompt.
//
// Start at [Console.Write]. sequences.go lists what is withheld and what is undone.
package console

import (
	"bytes"
	"io"
	"sync"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/term"
)

// maxHeld is more than any query takes. A longer sequence, such as an image, is passed on as it comes.
const maxHeld = 4096

// A Console filters output for a person's terminal. Its methods may be called concurrently.
type Console struct {
	mu     sync.Mutex
	out    io.Writer
	closed bool

	parser  escape.Parser
	held    []byte // an unfinished sequence
	passing bool   // it was too long to hold, and is being passed on

	changed      map[int]bool      // by index in changes: whether it is switched on
	modes        term.Modes        // the modes for input that the terminal has been given
	programModes func() term.Modes // nil until Mirror is called
}

// New returns a console that writes to out.
func New(out io.Writer) *Console { return &Console{out: out, changed: map[int]bool{}} }

func (c *Console) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return len(data), nil
	}
	var out []byte
	for rest := data; len(rest) > 0; {
		if c.parser.Pending() || rest[0] == escape.ESC {
			out = c.takeSequenceByte(out, rest[:1])
			rest = rest[1:]
			continue
		}
		text, _, _ := bytes.Cut(rest, []byte{escape.ESC})
		out = append(out, text...)
		rest = rest[len(text):]
	}
	_, err := c.out.Write(c.appendModeChanges(out))
	return len(data), err
}

// takeSequenceByte adds one byte to the held sequence, and appends to out what can then be passed on.
func (c *Console) takeSequenceByte(out, next []byte) []byte {
	c.parser.Parse(next, ignoreTokens{})
	c.held = append(c.held, next...)
	switch {
	case c.passing || len(c.held) > maxHeld:
		out = append(out, c.held...)
		c.passing = c.parser.Pending()
	case c.parser.Pending():
		return out
	default:
		out = append(out, c.filter(c.held)...)
	}
	c.held = c.held[:0]
	return out
}

// filter returns what the terminal is to get of one sequence, and notes what that changes.
func (c *Console) filter(sequence []byte) []byte {
	if withheld().Match(sequence) {
		return nil
	}
	sequence = withoutInputModes(sequence)
	for i, known := range changes() {
		if known.on.Match(sequence) {
			c.changed[i] = true
		} else if known.off != nil && known.off.Match(sequence) {
			c.changed[i] = false
		}
	}
	return sequence
}

// Mirror gives the terminal the program's modes for input, from now on, because the person is about to type into it.
func (c *Console) Mirror(current func() term.Modes) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.programModes = current
	_, err := c.out.Write(c.appendModeChanges(nil))
	return err
}

// appendModeChanges catches up with the program's modes, unless that would break into a sequence.
func (c *Console) appendModeChanges(out []byte) []byte {
	if c.programModes == nil || c.passing {
		return out
	}
	from := c.modes
	c.modes = c.programModes()
	return render.AppendModes(out, from, c.modes)
}

// Close undoes what the program has left switched on.
func (c *Console) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var out []byte
	if c.passing {
		out = append(out, escape.CAN)
	}
	out = render.AppendModes(out, c.modes, term.Modes{})
	for i, known := range changes() {
		if c.changed[i] {
			out = append(out, known.undo...)
		}
	}
	c.closed = true
	_, err := c.out.Write(out)
	return err
}

// ignoreTokens is a handler for a parser that is only asked where a sequence ends.
type ignoreTokens struct{}

func (ignoreTokens) Text([]byte)                {}
func (ignoreTokens) Control(byte)               {}
func (ignoreTokens) Escape(*escape.Sequence)    {}
func (ignoreTokens) CSI(*escape.Sequence)       {}
func (ignoreTokens) ControlString(byte, []byte) {}
