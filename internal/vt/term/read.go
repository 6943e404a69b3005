package term

import "terminal-capture/internal/vt/screen"

// Screen returns what is visible now.
func (t *Terminal) Screen() screen.Screen {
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

// ScrollbackLength returns the number of lines in the scrollback.
func (t *Terminal) ScrollbackLength() int { return len(t.history.queue) - t.history.start }

// Primary returns the rows of the primary screen, even while it is hidden.
func (t *Terminal) Primary() []screen.Line {
	return t.read(t.primary)
}

// read commits the grid, and returns its lines. Each is kept until its row changes.
func (t *Terminal) read(g *grid) []screen.Line {
	g.commit()
	lines := make([]screen.Line, len(g.rows))
	for y, r := range g.rows {
		lines[y] = t.line(g, y)
		if r.line == nil && !r.draft {
			r.line = new(lines[y])
		}
	}
	return lines
}

// line returns row y, in whichever form it is.
func (t *Terminal) line(g *grid, y int) screen.Line {
	r := g.rows[y]
	if r.line != nil {
		return *r.line
	}
	needsPadding := r.wrapped && r.asText.width != g.cols
	if r.isText() && !needsPadding {
		return r.asText.line(r.wrapped, r.blanks.export(), &t.pool)
	}
	line := t.lines.build(g.load(y), r.wrapped, g.cols, &t.pool)
	line.Blanks = r.blanks.export()
	return line
}
