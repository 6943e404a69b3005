// Package console shows a program's output on a person's own terminal, and
// leaves that terminal as it was found.
//
// The program's queries are answered by the emulator, and its keys come from the
// steps. So the person's terminal gets neither the queries nor the modes for
// input: it would answer them with text that is typed at the next prompt.
package console

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/term"
)

// maxHeld is more than any query takes. A longer sequence, such as an image, is passed on as it comes.
const maxHeld = 4096

// withheld matches, after its ESC, a sequence that asks something, resizes the window or sets a keyboard mode.
var withheld = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(?:[Z=>]` +
		`|\[[?>=]?[\d;]*(?:[ncx]|\$[puw]|\*y)$|\[>\d*q$|\[\?[\d;]*[Sm]$|\[(?:8|1[1-9]|2[01])(?:;\d*)*t$` +
		`|\[[?<=>][\d;]*u$|\[>[\d;]*m$` +
		`|P[$+]q|\]\d+;(?:[^\a]*;)?\?(?:[;\a\x1b])|_G[^;]*\ba=q)`)
})

// inputModes are the private modes that change what the keyboard and the mouse send, or that make the terminal report.
var inputModes = strings.Fields("1 9 66 1000 1001 1002 1003 1004 1005 1006 1007 1015 1016 2004 2031 2048")

// A change is something that a program may leave switched on, and how to switch it off.
type change struct {
	on, off *regexp.Regexp // off is nil if the program's own way back is not known
	undo    string
}

// changes are undone in this order.
var changes = sync.OnceValue(func() []change {
	re := regexp.MustCompile
	private := func(modes string, final byte) *regexp.Regexp {
		return re(`^\x1b\[\?(?:\d+;)*(?:` + modes + `)(?:;\d+)*` + string(final))
	}
	return []change{
		{private("2026", 'h'), private("2026", 'l'), "\x1b[?2026l"},
		{private("6|69", 'h'), nil, "\x1b7\x1b[?69l\x1b[?6l\x1b8"},
		{re(`^\x1b\[[\d;]+r`), re(`^\x1b\[r`), "\x1b7\x1b[r\x1b8"},
		{private("47|1047|1049", 'h'), private("47|1047|1049", 'l'), "\x1b[?1049l"},
		{private("25", 'l'), private("25", 'h'), "\x1b[?25h"},
		{private("7", 'l'), private("7", 'h'), "\x1b[?7h"},
		{private("5", 'h'), private("5", 'l'), "\x1b[?5l"},
		{re(`^\x1b\[4h`), re(`^\x1b\[4l`), "\x1b[4l"},
		{re(`^\x1b\[[1-6] q`), re(`^\x1b\[0? q`), "\x1b[0 q"},
		{re(`^\x1b[()]0`), nil, "\x1b(B\x0f"},
		{re(`^\x1b\](?:4|1[0-2]);`), nil, "\x1b]104\a\x1b]110\a\x1b]111\a\x1b]112\a"},
		{re(`^\x1b\]8;[^;]*;[^\a\x1b]`), re(`^\x1b\]8;`), "\x1b]8;;\a"},
		{re(`^\x1b\]7501;`), nil, "\x1b]7501;state=clear\a"},
		{re(`^\x1b\[[\d;:]*[1-9][\d;:]*m`), re(`^\x1b\[0*m`), "\x1b[m"},
	}
})

// A Console filters output for a person's terminal. Its methods may be called concurrently.
type Console struct {
	mu      sync.Mutex
	out     io.Writer
	parser  escape.Parser
	held    []byte // an unfinished sequence
	passing bool   // it was too long to hold
	changed map[int]bool
	modes   term.Modes
	current func() term.Modes
	closed  bool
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
		if !c.parser.Pending() && rest[0] != escape.ESC {
			text, _, _ := bytes.Cut(rest, []byte{escape.ESC})
			out, rest = append(out, text...), rest[len(text):]
			continue
		}
		c.parser.Parse(rest[:1], nothing{})
		c.held, rest = append(c.held, rest[0]), rest[1:]
		switch {
		case c.passing || len(c.held) > maxHeld:
			out, c.held, c.passing = append(out, c.held...), c.held[:0], c.parser.Pending()
		case !c.parser.Pending():
			out, c.held = append(out, c.filter(c.held)...), c.held[:0]
		}
	}
	_, err := c.out.Write(c.mirror(out))
	return len(data), err
}

// filter returns what the terminal is to get of one sequence, and notes what that changes.
func (c *Console) filter(sequence []byte) []byte {
	if withheld().Match(sequence) {
		return nil
	}
	final := sequence[len(sequence)-1]
	if list, ok := bytes.CutPrefix(sequence[:len(sequence)-1], []byte("\x1b[?")); ok && (final == 'h' || final == 'l') {
		kept := slices.DeleteFunc(strings.Split(string(list), ";"), func(mode string) bool { return slices.Contains(inputModes, mode) })
		if len(kept) == 0 {
			return nil
		}
		sequence = []byte("\x1b[?" + strings.Join(kept, ";") + string(final))
	}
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
	c.current = current
	_, err := c.out.Write(c.mirror(nil))
	return err
}

func (c *Console) mirror(out []byte) []byte {
	if c.current == nil || c.passing {
		return out
	}
	from := c.modes
	c.modes = c.current()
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

// nothing is a handler for a parser that is only asked where a sequence ends.
type nothing struct{}

func (nothing) Text([]byte)                {}
func (nothing) Control(byte)               {}
func (nothing) Escape(*escape.Sequence)    {}
func (nothing) CSI(*escape.Sequence)       {}
func (nothing) ControlString(byte, []byte) {}
