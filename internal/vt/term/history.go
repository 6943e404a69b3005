package term

import (
	"slices"
	"unsafe"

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
	// evictedBytes is what the lines that did not fit would have taken.
	evictedBytes int
}

// OverMemory reports whether the lines that have left the scrollback would not
// fit in its 16 MiB, so that no limit on their number would have kept them.
func (t *Terminal) OverMemory() bool {
	return t.history.bytes+t.history.evictedBytes > maxHistoryBytes
}

// wanted reports whether anyone will see a line that is pushed.
func (h *history) wanted() bool { return h.limit > 0 || h.evicted != nil }

func (h *history) push(line screen.Line) {
	if len(h.queue) == cap(h.queue) && h.start > len(h.queue)/4 {
		// Reuse the room of evicted lines, instead of growing.
		h.queue = slices.Delete(h.queue, 0, h.start)
		h.start = 0
	}
	line.Blanks = nil // only searches need them, and those read Options.Scrolled
	h.queue = append(h.queue, line)
	h.bytes += footprint(line)
	for h.len() > h.limit || h.bytes > maxHistoryBytes {
		oldest := h.queue[h.start]
		size := footprint(oldest)
		h.queue[h.start] = screen.Line{}
		h.start++
		h.bytes -= size
		h.evictedBytes += size
		if h.evicted != nil {
			h.evicted(oldest)
		}
	}
}

func (h *history) len() int { return len(h.queue) - h.start }

// take removes and returns the last n lines, or as many as there are.
func (h *history) take(n int) []screen.Line {
	from := len(h.queue) - min(n, h.len())
	taken := slices.Clone(h.queue[from:])
	for _, line := range taken {
		h.bytes -= footprint(line)
	}
	h.queue = slices.Delete(h.queue, from, len(h.queue))
	return taken
}

func (h *history) lines() []screen.Line { return slices.Clone(h.queue[h.start:]) }

func (h *history) clear() {
	h.queue = nil
	h.start = 0
	h.bytes = 0
}

// footprint is the memory that a line takes, which an empty one does too.
func footprint(line screen.Line) int {
	const overhead = 48 // about the size of a Line
	n := overhead + len(line.Text) + int(unsafe.Sizeof(screen.Run{}))*len(line.Runs)
	for i := range line.Runs {
		n += len(line.Runs[i].Style.Link)
	}
	return n
}

// detachHistory says that the top row of the screen no longer continues the last
// line above it. That line is built again, to lose the spaces at its end.
func (t *Terminal) detachHistory() {
	t.refilledTo = place{}
	for _, line := range t.history.take(1) {
		if line.Wrapped {
			row := t.cellsOf(line)
			line = t.lines.build(row, false, len(row), &t.pool)
		}
		t.history.push(line)
	}
}
