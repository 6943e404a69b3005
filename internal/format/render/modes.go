package render

import (
	"fmt"

	"terminal-capture/internal/vt/term"
)

// AppendModes appends the sequences that switch the modes which decide what a keyboard and a mouse send.
func AppendModes(out []byte, from, to term.Modes) []byte {
	out = appendPrivateMode(out, 1, from.AppCursor, to.AppCursor)
	out = appendPrivateMode(out, 2004, from.BracketedPaste, to.BracketedPaste)
	out = appendPrivateMode(out, 1006, from.MouseSGR, to.MouseSGR)
	if from.Mouse != to.Mouse { // each is the number of a mode, or 0 for none
		out = appendPrivateMode(out, from.Mouse, from.Mouse != 0, false)
		out = appendPrivateMode(out, to.Mouse, false, to.Mouse != 0)
	}
	return appendKeyboardModes(out, from, to)
}

// appendPrivateMode sets or resets a DEC private mode, if it has changed.
func appendPrivateMode(out []byte, mode int, wasOn, isOn bool) []byte {
	switch {
	case wasOn == isOn:
		return out
	case isOn:
		return fmt.Appendf(out, "\x1b[?%dh", mode)
	default:
		return fmt.Appendf(out, "\x1b[?%dl", mode)
	}
}

// appendKeyboardModes switches the keypad and the two keyboard protocols.
// It keeps at most one entry on the terminal's stack of kitty flags.
func appendKeyboardModes(out []byte, from, to term.Modes) []byte {
	switch {
	case from.AppKeypad == to.AppKeypad:
	case to.AppKeypad:
		out = append(out, "\x1b="...)
	default:
		out = append(out, "\x1b>"...)
	}
	switch to.ModifyOtherKeys {
	case from.ModifyOtherKeys:
	case 0:
		out = append(out, "\x1b[>4m"...)
	default:
		out = fmt.Appendf(out, "\x1b[>4;%dm", to.ModifyOtherKeys)
	}
	if from.Kitty == to.Kitty {
		return out
	}
	if from.Kitty != 0 {
		out = append(out, "\x1b[<u"...)
	}
	if to.Kitty != 0 {
		out = fmt.Appendf(out, "\x1b[>%du", to.Kitty)
	}
	return out
}
