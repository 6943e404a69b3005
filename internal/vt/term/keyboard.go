package term

import (
	"slices"

	"terminal-capture/internal/vt/escape"
)

// KittyFlags are the parts of the kitty keyboard protocol that a program has turned on.
type KittyFlags int

// The flags, as the bits that the protocol gives them.
const (
	KittyDisambiguate   KittyFlags = 1 << iota // Escape and modified keys are sent as CSI u
	KittyEventTypes                            // releases are sent too
	KittyAlternateKeys                         // a key with Shift also names its shifted character
	KittyAllKeys                               // text, Enter, Tab and Backspace are sent as CSI u too
	KittyAssociatedText                        // with KittyAllKeys, a key also names the text that it types

	knownKittyFlags = 1<<iota - 1
)

// Has reports whether any of flags is on.
func (f KittyFlags) Has(flags KittyFlags) bool { return f&flags != 0 }

const (
	// maxKittyPushes is how many pushes a screen can undo. A further one drops the oldest.
	maxKittyPushes = 16

	// otherKeysResource is the number of modifyOtherKeys among xterm's key modifier options.
	otherKeysResource = 4
	maxOtherKeysLevel = 2
)

// A kittyStack holds the flags of one screen.
type kittyStack struct {
	flags  KittyFlags
	pushed []KittyFlags // what each pop brings back, oldest first
}

// kitty returns the stack of the screen that shows.
func (t *Terminal) kitty() *kittyStack {
	if t.grid == t.primary {
		return &t.primaryKitty
	}
	return &t.alternateKitty
}

func (s *kittyStack) push(flags KittyFlags) {
	if len(s.pushed) == maxKittyPushes {
		s.pushed = slices.Delete(s.pushed, 0, 1)
	}
	s.pushed = append(s.pushed, s.flags)
	s.flags = flags & knownKittyFlags
}

// pop undoes count pushes. More pops than pushes turn every flag off.
func (s *kittyStack) pop(count int) {
	left := len(s.pushed) - count
	if left < 0 {
		*s = kittyStack{}
		return
	}
	s.flags = s.pushed[left]
	s.pushed = s.pushed[:left]
}

// set changes the flags in place, in one of the protocol's three ways.
func (s *kittyStack) set(flags KittyFlags, how int) {
	const replace, add, remove = 1, 2, 3
	flags &= knownKittyFlags
	switch how {
	case replace:
		s.flags = flags
	case add:
		s.flags |= flags
	case remove:
		s.flags &^= flags
	}
}

// setModifierOption sets the level of modifyOtherKeys. Without a level, or without any
// parameter, it resets it. xterm's other key modifier options are ignored.
func (t *Terminal) setModifierOption(seq *escape.Sequence) {
	if seq.Len() == 0 || seq.Param(0) == otherKeysResource {
		t.modes.ModifyOtherKeys = min(seq.Param(1), maxOtherKeysLevel)
	}
}

// disableModifierOption is CSI > n, which turns one of xterm's key modifier options off.
func (t *Terminal) disableModifierOption(resource int) {
	if resource == otherKeysResource {
		t.modes.ModifyOtherKeys = 0
	}
}
