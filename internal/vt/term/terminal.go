package term

import (
	"cmp"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

// maxString is the longest control string that is read. The clipboard needs it.
const maxString = 2 << 20

// Options configure a Terminal. The functions may be nil. They are called
// during Write, and may read the terminal but not write to it.
type Options struct {
	Size    screen.Size // must pass Check
	Newline Newline
	// MixedLineEnds means that NewlineAuto expects logs with both CR LF and LF.
	MixedLineEnds bool
	// OpenMargin means that nothing wraps while LF returns the carriage.
	OpenMargin bool
	// Joined means that wrapped rows will be joined, so a tab at the margin must leave a space.
	Joined bool
	// TextOnly drops the parts of a style that have no bearing on the text, which is faster.
	TextOnly bool
	// Blanks is for a reader that needs tabs, and spaces at the end of a line.
	Blanks Blanks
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
	// Erasing receives newly printed rows just before text in them is lost; see unseen.go. It must not keep the slice.
	Erasing func(rows []screen.Line)
	// Wiping is called before the scrollback is erased, provided that Erasing is set.
	Wiping func()
	// Hiding is called before the alternate screen takes the place of the primary one.
	Hiding func()
	// Reply receives the answers to the program's queries.
	Reply func(answer string)
	// Reported receives each status report. The id names a task, or is "" for the program itself.
	// A record that the terminal drops is reported as cleared.
	Reported func(id string, status screen.Status)
	// Titled receives each title that the program sets.
	Titled func(title string)
	// SizeRequested receives each CSI 8 t, and may call Resize.
	SizeRequested func(screen.Size)
}

// A Terminal is not safe for concurrent use.
type Terminal struct {
	opts Options
	size screen.Size // of the grid, which is wider than opts.Size while it is marginless

	// Input that has not been acted on.
	parser  escape.Parser
	partial []byte // the start of a UTF-8 character

	// What has been drawn.
	grid      *grid // the one that shows: primary or alternate
	primary   *grid
	alternate *grid // nil until it is used
	history   history
	pool      pool
	poolLive  int // pool.bytes after the last compactPool
	// refilledTo is the end of the text that a resize has brought back from the
	// scrollback. The next resize does not pass it to Options.Scrolled again.
	refilledTo place

	// What the program has set.
	cursor
	top, bottom    int // the scroll region, inclusive
	left, right    int // its side margins, inclusive
	tabs           []bool
	modes          Modes // except Kitty, which the two stacks hold
	primaryKitty   kittyStack
	alternateKitty kittyStack
	title          string
	titles         []string // the title stack
	clipboard      string
	status         screen.Status
	records        []record // of status reports, the latest last
	theme          *screen.Theme

	// What the latest tokens mean for the next one.
	last       lastChar
	afterCR    bool
	homed      bool // the cursor was addressed to the top left, and has not gone up since
	tabPending bool // a tab has come during the pending wrap

	// Whether the input is a log, and whether it fits the screen.
	newline    Newline // NewlineAuto becomes NewlineTTY when its guess ends
	marginless bool    // Options.OpenMargin is in force
	lineEnds   lineEnds
	fit        misfitDetector

	// See counters.go.
	printed  int
	repaints int
	wipes    int
	releases int

	// Kept only to save work.
	spare  *grid // from before Renew, to become the alternate one
	lines  lineBuilder
	widths widthCache

	erasing []screen.Line // for Options.Erasing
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
	t.history = history{limit: opts.Scrollback, evicted: opts.Evicted}
	if t.size == old.size {
		t.primary = old.primary.reset()
		t.spare = cmp.Or(old.alternate, old.spare)
	} else {
		t.primary = newGrid(t.size, &t.pool)
	}
	t.fullReset()
}

// Write feeds the terminal. It never fails.
func (t *Terminal) Write(data []byte) (int, error) {
	t.parser.Parse(data, handler{t})
	return len(data), nil
}

// Handler is for a caller that parses the input itself, and passes on only some tokens. It must not also call Write.
func (t *Terminal) Handler() escape.Handler { return handler{t} }

// Position returns the cursor's row, and the column of the next character. It is cheaper than Screen.
func (t *Terminal) Position() (row, col int) {
	return t.y, t.nextColumn()
}

// ScrollToCursor scrolls the rows above the cursor off the screen. Unlike a cursor movement, it keeps a pending wrap.
func (t *Terminal) ScrollToCursor() {
	if rows, wrapNext := t.y, t.wrapNext; rows > 0 {
		t.scrollUp(rows)
		t.cursorUp(rows)
		t.wrapNext = wrapNext
	}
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

func (t *Terminal) grids() []*grid {
	if t.alternate == nil {
		return []*grid{t.primary}
	}
	return []*grid{t.primary, t.alternate}
}
