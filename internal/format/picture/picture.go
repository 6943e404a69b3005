// Package picture draws a screen as SVG or PNG. Both put every character in
// its own columns, and draw box lines and blocks as shapes, so that they join.
//
// Start at [Encoder.Finish]. svg.go and png.go paint the cells, with the shapes
// of shapes.go; a PNG also needs the glyphs of fonts.go.
package picture

import (
	"bufio"
	"cmp"
	"fmt"
	"image"

	"terminal-capture/internal/vt/screen"
)

// The geometry, in PNG pixels. A monospaced glyph is 0.6 of its font size wide.
const (
	cellWidth  = 12
	cellHeight = 24
	fontSize   = 20
	baseline   = 18
	margin     = 12
)

// Options are the details of a picture.
type Options struct {
	// WholeGrid keeps the blank rows at the bottom.
	WholeGrid bool
	// Fonts are font files to try, in order, for what the built-in ones lack (PNG only).
	Fonts [][]byte
	// Warn is told about characters that could not be drawn.
	Warn func(message string)
}

// An Encoder gathers lines, and draws them at the end.
type Encoder struct {
	w      *bufio.Writer
	format string
	opts   Options
	lines  []screen.Line
	count  int // of lines, including those over the limit, which are not kept
}

// NewEncoder returns an encoder for "svg" or "png".
func NewEncoder(w *bufio.Writer, format string, opts Options) *Encoder {
	return &Encoder{w: w, format: format, opts: opts}
}

// Line adds a line from above the screen.
func (e *Encoder) Line(line screen.Line) {
	e.count++
	if e.count <= screen.MaxRows {
		e.lines = append(e.lines, line)
	}
}

// Finish adds the screen, and writes the picture.
func (e *Encoder) Finish(s screen.Screen) error {
	rows := s.Lines
	for !e.opts.WholeGrid && len(rows) > 1 && rows[len(rows)-1].Text == "" {
		rows = rows[:len(rows)-1]
	}
	for _, line := range rows {
		e.Line(line)
	}
	if e.count > screen.MaxRows {
		return fmt.Errorf("%d lines are over the limit of %d for a picture; use --screen", e.count, screen.MaxRows)
	}
	cols := s.Cols
	for _, line := range e.lines {
		cols = max(cols, line.Width())
	}
	bounds := image.Rect(0, 0, cols*cellWidth+2*margin, len(e.lines)*cellHeight+2*margin)
	if e.format == "svg" {
		writeSVG(e.w, e.lines, bounds, s)
		return nil
	}
	return writePNG(e.w, e.lines, bounds, s.Theme, e.opts)
}

// box returns the pixels that a span covers.
func box(row int, span screen.Span) image.Rectangle {
	x := margin + span.Col*cellWidth
	y := margin + row*cellHeight
	return image.Rect(x, y, x+span.Width*cellWidth, y+cellHeight)
}

// colors returns what a style's text and background look like.
func colors(style screen.Style, theme *screen.Theme) (fg, bg screen.Color) {
	fg = cmp.Or(theme.Resolve(style.Ink()), theme.Foreground())
	bg = cmp.Or(theme.Resolve(style.BG), theme.Background())
	if style.Has(screen.Reverse) {
		fg, bg = bg, fg
	}
	if style.Has(screen.Dim) {
		fg = dimmed(fg, bg)
	}
	return fg, bg
}

// dimmed mixes three parts of fg with two of bg.
func dimmed(fg, bg screen.Color) screen.Color {
	r1, g1, b1 := fg.Channels()
	r2, g2, b2 := bg.Channels()
	mix := func(a, b uint8) uint8 { return uint8((3*int(a) + 2*int(b)) / 5) }
	return screen.RGB(mix(r1, r2), mix(g1, g2), mix(b1, b2))
}

// paintSpan fills a span's background, underline and strike.
func paintSpan(row int, span screen.Span, theme *screen.Theme, fill func(image.Rectangle, screen.Color)) {
	fg, bg := colors(span.Style, theme)
	area := box(row, span)
	if bg != theme.Background() {
		fill(area, bg)
	}
	rule := func(y int) { fill(image.Rect(area.Min.X, area.Min.Y+y, area.Max.X, area.Min.Y+y+2), fg) }
	if span.Style.Has(screen.Underline) {
		rule(baseline + 2)
	}
	if span.Style.Has(screen.Strike) {
		rule(baseline - 6)
	}
}
