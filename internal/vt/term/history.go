package term

import (
	"slices"

	"terminal-capture/internal/vt/screen"
)

// maxHistoryBytes bounds the scrollback whatever its lines hold. It also keeps
// a snapshot within the limit on a record.
const maxHistoryBytes = 16 << 20

// history is the scrollback: a queue of lines with a limit.
type history struct {
	limit   int
	evicted func(screen.Line)
	queue   []screen.Line // those before start have been evicted
	start   int
	bytes   int
}

// wanted reports whether anyone will see a line that is pushed.
func (h *history) wanted() bool { return h.limit > 0 || h.evicted != nil }

func (h *history) push(line screen.Line) {
	if len(h.queue) == cap(h.queue) && h.start > len(h.queue)/2 {
		h.queue, h.start = slices.Delete(h.queue, 0, h.start), 0
	}
	h.queue = append(h.queue, line)
	h.bytes += footprint(line)
	for len(h.queue)-h.start > h.limit || h.bytes > maxHistoryBytes {
		oldest := h.queue[h.start]
		h.queue[h.start] = screen.Line{}
		h.start++
		h.bytes -= footprint(oldest)
		if h.evicted != nil {
			h.evicted(oldest)
		}
	}
}

// popWrapped removes and returns up to n rows from the end, as long as their
// text goes on in the top row of the screen.
func (h *history) popWrapped(n int) []screen.Line {
	end := len(h.queue)
	for end > max(h.start, len(h.queue)-n) && h.queue[end-1].Wrapped {
		end--
		h.bytes -= footprint(h.queue[end])
	}
	popped := slices.Clone(h.queue[end:])
	h.queue = h.queue[:end]
	return popped
}

func (h *history) lines() []screen.Line { return slices.Clone(h.queue[h.start:]) }

func (h *history) clear() { h.queue, h.start, h.bytes = nil, 0, 0 }

func footprint(line screen.Line) int {
	const runSize = 40
	n := len(line.Text) + runSize*len(line.Runs)
	for i := range line.Runs {
		n += len(line.Runs[i].Style.Link)
	}
	return n
}

// endHistory says that the top row of the screen no longer continues the last
// line above it. That line is built again, to lose the spaces at its end.
func (t *Terminal) endHistory() {
	for _, line := range t.history.popWrapped(1) {
		var row cells
		for span := range line.Cells() {
			c := t.cellOf(span)
			if row = append(row, c); span.Width == 2 {
				row = append(row, cell{spacer, c.pen})
			}
		}
		t.history.push(t.lines.build(row, false, len(row), &t.pool))
	}
}
