package claude

import "strings"

// A history tells the turns that a resumed run starts with from its own. An
// earlier turn can look as if it were at work, because the footer is busy
// before the new prompt is drawn, so work alone is no sign.
type history struct {
	// earlier is the lastTurnKey of the last exchange that is not known to be of this run.
	earlier string
	// prompt is that of the run's own exchange, once that has been seen.
	prompt string
	// position is that of the same exchange on the screen, from 1. It is 0 until then.
	position int
}

// endsWithOwnExchange reports whether the last exchange on the screen is known to be of this run.
func (h *history) endsWithOwnExchange(c *Conversation) bool {
	e := c.last()
	if e == nil {
		return false
	}
	if h.position > 0 {
		return !h.wasTakenBack(c)
	}
	if h.earlier == "" {
		h.earlier = e.lastTurnKey()
	}
	if !h.isNew(e) {
		return false
	}
	h.prompt = e.prompt
	h.position = len(c.exchanges)
	if h.position > 1 {
		h.earlier = c.exchanges[h.position-2].lastTurnKey()
	}
	return true
}

// isNew reports whether an exchange is seen to begin, to grow or to fail.
func (h *history) isNew(e *exchange) bool {
	hasChanged := !isSameTurn(e.lastTurnKey(), h.earlier)
	switch e.state {
	case Working:
		return e.awaitsAnswer() || hasChanged
	case Error:
		return hasChanged
	}
	return false
}

// wasTakenBack reports whether the run's own exchange has gone, and left the
// earlier one at the end again. A prompt that is blocked or cancelled does that.
func (h *history) wasTakenBack(c *Conversation) bool {
	e := c.last()
	hasFewer := c.screen.HasBanner && len(c.exchanges) < h.position
	isGone := e.prompt != h.prompt || hasFewer
	return isGone && isSameTurn(e.lastTurnKey(), h.earlier)
}

// isSameTurn compares two values of lastTurnKey. It allows for a text that has
// lost its start, or has been drawn in other styles.
func isSameTurn(a, b string) bool {
	if a == b {
		return true
	}
	short, long := letters(a), letters(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	return short != "" && strings.HasSuffix(long, short)
}
