package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/delta"
	"terminal-capture/internal/vt/screen"
)

// maxSeriesRows is more than a snapshot holds.
const maxSeriesRows = 1 << 19

// A series is the snapshots of one program. Each says how many rows have left
// its scrollback, which their text does not. So only here can it be known that
// rows were missed, or that a reader of the texts would count them wrongly.
type series struct {
	previous []screen.Line // the rows of the last snapshot
	dropped  int           // how many had left the scrollback before those
	rows     []screen.Line // of this snapshot, so far

	// loss is the first loss of lines, which fails the run once everything has been written.
	loss error
}

func (s *series) add(line screen.Line) {
	if len(s.rows) < maxSeriesRows {
		s.rows = append(s.rows, line)
	}
}

// check ends a snapshot, and notes a loss of lines. After a snapshot with
// the rows "a b c" or "y y y", of which none had been dropped:
//
//	c d e, 2 dropped    nothing is lost
//	c d e, 7 dropped    4 rows were never shown
//	y y y, 2 dropped    the text seems not to have scrolled
func (s *series) check(above []screen.Line, shown screen.Screen, dropped int) {
	rows := screen.TrimBlank(slices.Concat(s.rows, above, shown.Lines))
	s.rows = nil
	if shown.Alternate {
		return
	}
	scrolled := dropped - s.dropped
	missed := scrolled - len(s.previous)
	switch {
	case s.loss != nil || scrolled <= 0:
	case missed > 0:
		s.loss = fmt.Errorf("lines are missing: at least %d left the scrollback before a snapshot showed them; %s", missed, delta.Advice)
	case delta.Scrolled(textOf(s.previous), textOf(rows)) != scrolled:
		s.loss = errors.New("the snapshots do not show how far the text has scrolled, so prefixdelta may miss or repeat lines; " + delta.Advice)
	}
	s.previous = rows
	s.dropped = dropped
}

func textOf(rows []screen.Line) string {
	var text strings.Builder
	for i, row := range rows {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(row.Trimmed())
	}
	return text.String()
}
