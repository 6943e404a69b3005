package claude

import "strings"

// A history tells the turns that a resumed run starts with from its own. An
// earlier turn can look as if it were at work, because the footer is busy
// before the new prompt is drawn, so work alone is no sign.
type history struct {
	// earlier is the ending of the last exchange that is not known to be of this run.
	earlier string
	// prompt and count are those of the run's own exchange, once that has been seen.
	prompt string
	count  int
}

// isPast reports whether the last exchange on the screen is known to be of this run.
func (h *history) isPast(c *Conversation) bool {
	e, n := c.last(), len(c.exchanges)
	if e == nil {
		return false
	}
	if h.count > 0 {
		// A prompt that is blocked or taken back leaves the earlier turn at the end again.
		isGone := e.prompt != h.prompt || c.screen.HasBanner && n < h.count
		return !isGone || !sameEnding(e.ending(), h.earlier)
	}
	if h.earlier == "" {
		h.earlier = e.ending()
	}
	hasChanged := !sameEnding(e.ending(), h.earlier)
	isAtWork := e.state == Working && (e.awaitsAnswer() || hasChanged)
	hasFailed := e.state == Error && hasChanged
	if !isAtWork && !hasFailed {
		return false
	}
	h.prompt, h.count = e.prompt, n
	if n > 1 {
		h.earlier = c.exchanges[n-2].ending()
	}
	return true
}

// sameEnding allows for a text that has lost its start, or has been drawn in other styles.
func sameEnding(a, b string) bool {
	short, long := letters(a), letters(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	return a == b || short != "" && strings.HasSuffix(long, short)
}
