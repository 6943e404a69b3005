// Package term emulates a terminal: bytes go in, and a screen comes out.
//
// It follows xterm and the DEC VT510 manual, and ignores what it does not
// implement. The result does not depend on how input is split between writes,
// and no input makes it fail or use unbounded memory. docs/terminal.md lists
// what is implemented, and the choices where terminals differ.
package term

import (
	"cmp"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

// maxString is the longest control string that is read. The clipboard needs it.
const maxString = 2 << 20

// Newline says what a bare LF does.
type Newline uint8

const (
	// NewlineTTY moves down, as on a terminal.
	NewlineTTY Newline = iota
	// NewlineLF also returns the carriage, as a text file expects.
	NewlineLF
	// NewlineAuto is NewlineLF until the input shows that it came from a terminal.
	NewlineAuto
)

// Options configure a Terminal. The functions may be nil. They are called
// during Write, and may read the terminal but not write to it.
type Options struct {
	Size    screen.Size // must pass Check
	Newline Newline
	// OpenMargin means that nothing wraps while LF returns the carriage.
	OpenMargin bool
	// Joined means that wrapped rows will be joined, so a tab at the margin must leave a space.
	Joined bool
	// TextOnly drops the parts of a style that have no bearing on the text, which is faster.
	TextOnly bool
	// Theme has the colours to start with, and to go back to.
	Theme *screen.Theme
	// Scrollback is how many lines are kept above the primary screen.
	Scrollback int
	// Evicted receives each line that no longer fits in the scrollback.
	Evicted func(screen.Line)
	// Scrolled receives each line that leaves the top of any screen or region.
	// The columns before unwritten have had nothing printed in them since the last Mark.
	Scrolled func(line screen.Line, unwritten int)
	// Clearing is called before the primary screen is erased as a whole.
	Clearing func()
	// Hiding is called before the alternate screen takes the place of the primary one.
	Hiding func()
	// Reply receives the answers to the program's queries.
	Reply func(answer string)
	// Reported receives each status report. The id names a task, or is "" for the program itself.
	Reported func(id string, status screen.Status)
	// Titled receives each title that the program sets.
	Titled func(title string)
	// SizeRequested receives each CSI 8 t, and may call Resize.
	SizeRequested func(screen.Size)
}

// A Terminal is not safe for concurrent use.
type Terminal struct {
	opts   Options
	parser escape.Parser
	size   screen.Size // of the grid, which is wider than opts.Size while it is marginless

	grid, primary, alternate *grid // grid is the one that shows; alternate may be nil
	spare                    *grid // from before Renew, to become the alternate one
	history                  history
	refilledTo               place // the text before it has been in the scrollback, until a resize
	pool                     pool
	poolLive                 int // pool.bytes after the last collection
	lines                    lineBuilder
	widths                   widthCache

	cursor
	top, bottom     int // the scroll region, inclusive
	left, right     int // its side margins, inclusive
	tabs            []bool
	modes           Modes // but for Kitty, which the stacks below hold
	newline         Newline
	marginless      bool
	guessedFromCRLF bool // nothing else has shown NewlineAuto that the input came from a terminal
	indentedByLF    bool // an LF has left the cursor in mid-row, on the primary screen
	hadCRLF         bool

	primaryKitty, alternateKitty kittyStack

	backlog    []byte
	partial    []byte // the start of a UTF-8 character
	last       lastChar
	afterCR    bool
	homed      bool // the cursor was addressed to the top left, and has not gone up since
	tabPending bool // a tab has come during the pending wrap
	fit        fit
	repaints   int
	printed    int
	wipes      int
	handOvers  int

	title, clipboard string
	titles           []string
	status           screen.Status
	theme            *screen.Theme
}

// New returns a blank terminal.
func New(opts Options) *Terminal {
	t := new(Terminal)
	t.Renew(opts)
	return t
}

// Renew makes the terminal what New returns. It is the fast path for a series
// of screens: grids of the same size are kept, and vt10x is told only what differs.
func (t *Terminal) Renew(opts Options) {
	old := *t
	*t = Terminal{opts: opts, newline: opts.Newline, lines: old.lines, tabs: old.tabs}
	t.marginless = opts.OpenMargin && t.isLog()
	t.size = t.gridSize(opts.Size)
	t.parser.MaxString = maxString
	t.history.limit, t.history.evicted = opts.Scrollback, opts.Evicted
	if t.size == old.size {
		t.primary, t.spare = old.primary.reset(), cmp.Or(old.alternate, old.spare)
	} else {
		t.primary = newGrid(t.size, &t.pool)
	}
	t.fullReset()
}

// Write feeds the terminal. It never fails.
func (t *Terminal) Write(data []byte) (int, error) {
	if !t.postpone(data) {
		t.playBacklog()
		t.parser.Parse(data, handler{t})
	}
	return len(data), nil
}

// Size returns the size of the screen.
func (t *Terminal) Size() screen.Size { return t.opts.Size }

// Modes returns the modes that the program has set.
func (t *Terminal) Modes() Modes {
	modes := t.modes
	modes.Kitty = t.kitty().flags
	return modes
}

// Pending reports whether the input so far ends inside a sequence or a character.
func (t *Terminal) Pending() bool { return t.parser.Pending() || len(t.partial) > 0 }

// ReleaseLines gives up on an open control string that has taken in lines, and prints those.
func (t *Terminal) ReleaseLines() { t.parser.ReleaseLines(handler{t}) }

// HoldsLines reports whether ReleaseLines would print any.
func (t *Terminal) HoldsLines() bool { return t.parser.HoldsLines() }

// Faults counts the control strings that have cost some text.
func (t *Terminal) Faults() escape.Faults { return t.parser.Faults }

// Repaints counts the sequences that go back over what was drawn. While it
// stays the same, the program is only adding text or editing its last line.
func (t *Terminal) Repaints() int { return t.repaints }

// Staircase reports whether NewlineAuto may have taken a log with mixed line ends for a terminal's output.
func (t *Terminal) Staircase() bool {
	t.playBacklog()
	return t.guessedFromCRLF && t.indentedByLF
}

// AddressedLog reports whether NewlineAuto may have taken a log for a terminal's output
// because it addresses the cursor, as clear(1) does, though no line ends in CR LF.
func (t *Terminal) AddressedLog() bool {
	t.playBacklog()
	return t.opts.Newline == NewlineAuto && t.indentedByLF && !t.hadCRLF
}

// Screen returns what is visible now.
func (t *Terminal) Screen() screen.Screen {
	t.playBacklog()
	lines := t.read(t.grid)
	return screen.Screen{
		Size:      t.opts.Size,
		Cursor:    screen.Cursor{Row: t.y, Col: t.x, Visible: !t.modes.CursorHidden},
		Title:     t.title,
		Clipboard: t.clipboard,
		Status:    t.status,
		Alternate: t.grid != t.primary,
		Theme:     t.theme,
		Lines:     lines,
	}
}

// Scrollback returns the lines above the primary screen, oldest first.
func (t *Terminal) Scrollback() []screen.Line { return t.history.lines() }

// Primary returns the rows of the primary screen, even while it is hidden.
func (t *Terminal) Primary() []screen.Line {
	t.playBacklog()
	return t.read(t.primary)
}

func (t *Terminal) read(g *grid) []screen.Line {
	g.commit()
	lines := make([]screen.Line, len(g.rows))
	for y, r := range g.rows {
		if lines[y] = t.line(g, y); r.line == nil && !r.draft {
			r.line = new(lines[y])
		}
	}
	return lines
}

func (t *Terminal) line(g *grid, y int) screen.Line {
	switch r := g.rows[y]; {
	case r.line != nil:
		return *r.line
	case r.asText.width > 0 && (!r.wrapped || r.asText.width == g.cols):
		return r.asText.line(r.wrapped, &t.pool)
	}
	return t.lines.build(g.load(y), g.rows[y].wrapped, g.cols, &t.pool)
}

func (t *Terminal) grids() []*grid {
	if t.alternate == nil {
		return []*grid{t.primary}
	}
	return []*grid{t.primary, t.alternate}
}

// fullReset is the full reset. Like xterm's, it keeps the title and drops the scrollback.
func (t *Terminal) fullReset() {
	t.grid, t.alternate = t.primary, nil
	t.cursor, t.modes = cursor{}, Modes{}
	t.primaryKitty, t.alternateKitty = kittyStack{}, kittyStack{}
	t.softReset()
	t.eraseInDisplay(2)
	t.history.clear()
	t.clearStatus()
	t.ResetColors()
	t.tabs = t.tabs[:0]
	t.growTabs()
}

// softReset is the soft reset. The VT510 turns autowrap off, but xterm's terminfo
// entries send DECSTR to initialise a terminal that wraps.
func (t *Terminal) softReset() {
	t.cursor = cursor{x: t.x, y: t.y, wrapNext: t.wrapNext}
	t.resetMargins()
	t.grid.saved = savedCursor{}
	m := &t.modes
	m.CursorHidden, m.AppCursor, m.insert, m.noWrap = false, false, false, false
	m.AppKeypad, m.ModifyOtherKeys = false, 0
	m.sideMargins, m.reverseWrap = false, false
}
