package server

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/keys"
)

// heldKeys are the modifiers that stay pressed between requests. As on a keyboard, they affect keys and typed text, but not pastes:
//
//	hold Shift, press Tab, type ab   sends   Shift+Tab, Shift+a, Shift+b
type heldKeys struct {
	mu    sync.Mutex
	names []string
}

func (h *heldKeys) set(modifier string, down bool) error {
	name, err := keys.ParseModifier(modifier)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.names = slices.DeleteFunc(h.names, func(held string) bool { return held == name })
	if down {
		h.names = append(h.names, name)
	}
	return nil
}

func (h *heldKeys) releaseAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.names = nil
}

// String returns the modifiers as in a key's name, such as Ctrl+Shift, or "".
func (h *heldKeys) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return strings.Join(h.names, "+")
}

// expand returns the steps that result from applying the held modifiers to a step.
func (h *heldKeys) expand(step action.Action) ([]action.Action, error) {
	held := h.String()
	isLiteral := slices.Contains([]string{"paste", "paste-file"}, step.Name) || step.Has(action.FromPerson)
	if held == "" || !step.IsInput() || isLiteral {
		return []action.Action{step}, nil
	}
	return pressesOf(step, held)
}

// pressesOf converts an input step to single keys with modifiers. It fails if any of the keys cannot be sent.
func pressesOf(step action.Action, held string) ([]action.Action, error) {
	var names []string
	switch step.Name {
	case "key":
		names = []string{string(step.Text)}
	case "send":
		names = keyNames(string(step.Text))
	case "line":
		names = append(keyNames(string(step.Text)), "Enter")
	default:
		return nil, fmt.Errorf("nothing was sent: %v cannot be sent while %s is held; use press --release first", step, held)
	}
	presses := make([]action.Action, len(names))
	for i, name := range names {
		presses[i] = action.New("key", held+"+"+name)
		if presses[i].Check() != nil {
			return nil, fmt.Errorf("nothing was sent: %q cannot be typed while %s is held; use press --release first", name, held)
		}
	}
	return presses, nil
}

func keyNames(text string) []string {
	var names []string
	for _, r := range text {
		switch r {
		case '\r', '\n':
			names = append(names, "Enter")
		case '\t':
			names = append(names, "Tab")
		default:
			names = append(names, string(r))
		}
	}
	return names
}
