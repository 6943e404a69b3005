package console

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// withheld matches a sequence that asks something, resizes the window or sets a keyboard mode.
var withheld = sync.OnceValue(func() *regexp.Regexp {
	afterESC := []string{
		`Z`,                               // identify the terminal
		`[=>]`,                            // the keypad's mode
		`\[[?>=]?[\d;]*[ncx]$`,            // status, attributes, parameters: CSI 6 n, CSI c
		`\[[?>=]?[\d;]*(?:\$[puw]|\*y)$`,  // a mode, the state, a checksum: CSI ? 2026 $ p
		`\[>\d*q$`,                        // the terminal's version
		`\[\?[\d;]*[Sm]$`,                 // graphics limits, the state of modifyOtherKeys
		`\[(?:8|1[1-9]|2[01])(?:;\d*)*t$`, // resize the window, or ask about it: CSI 18 t
		`\[[?<=>][\d;]*u$`,                // kitty's keyboard protocol
		`\[>[\d;]*m$`,                     // modifyOtherKeys
		`P[$+]q`,                          // a setting, or a terminfo capability
		`\]\d+;(?:[^\a]*;)?\?[;\a\x1b]`,   // an OSC with "?" for a value: OSC 11 ; ?
		`_G[^;]*\ba=q`,                    // kitty's query for graphics
	}
	return regexp.MustCompile(`^\x1b(?:` + strings.Join(afterESC, "|") + `)`)
})

// inputModes are the private modes that change what the keyboard and the mouse send, or that make the terminal report.
var inputModes = strings.Fields("1 9 66 1000 1001 1002 1003 1004 1005 1006 1007 1015 1016 2004 2031 2048")

// withoutInputModes takes inputModes out of a sequence that sets or resets private
// modes: CSI ? 1000;1049 h becomes CSI ? 1049 h. It returns nil if none is left.
func withoutInputModes(sequence []byte) []byte {
	const start = "\x1b[?"
	final := sequence[len(sequence)-1]
	if final != 'h' && final != 'l' {
		return sequence
	}
	list, isPrivate := bytes.CutPrefix(sequence[:len(sequence)-1], []byte(start))
	if !isPrivate {
		return sequence
	}
	kept := slices.DeleteFunc(strings.Split(string(list), ";"), func(mode string) bool {
		return slices.Contains(inputModes, mode)
	})
	if len(kept) == 0 {
		return nil
	}
	return []byte(start + strings.Join(kept, ";") + string(final))
}

// A change is something that a program may leave switched on, and how to switch it off.
type change struct {
	on   *regexp.Regexp
	off  *regexp.Regexp // nil if the program's own way back is not known
	undo string
}

// changes are undone in this order.
var changes = sync.OnceValue(func() []change {
	re := regexp.MustCompile
	private := func(modes string, final byte) *regexp.Regexp {
		return re(`^\x1b\[\?(?:\d+;)*(?:` + modes + `)(?:;\d+)*` + string(final))
	}
	set := func(modes string) *regexp.Regexp { return private(modes, 'h') }
	reset := func(modes string) *regexp.Regexp { return private(modes, 'l') }
	return []change{
		// A synchronized update.
		{on: set("2026"), off: reset("2026"), undo: "\x1b[?2026l"},
		// Origin mode and margins. To reset them moves the cursor, so it is saved and restored.
		{on: set("6|69"), undo: "\x1b7\x1b[?69l\x1b[?6l\x1b8"},
		{on: re(`^\x1b\[[\d;]+r`), off: re(`^\x1b\[r`), undo: "\x1b7\x1b[r\x1b8"},
		// The alternate screen.
		{on: set("47|1047|1049"), off: reset("47|1047|1049"), undo: "\x1b[?1049l"},
		// A hidden cursor.
		{on: reset("25"), off: set("25"), undo: "\x1b[?25h"},
		// No wrapping.
		{on: reset("7"), off: set("7"), undo: "\x1b[?7h"},
		// Reverse video.
		{on: set("5"), off: reset("5"), undo: "\x1b[?5l"},
		// Insert mode.
		{on: re(`^\x1b\[4h`), off: re(`^\x1b\[4l`), undo: "\x1b[4l"},
		// The cursor's shape.
		{on: re(`^\x1b\[[1-6] q`), off: re(`^\x1b\[0? q`), undo: "\x1b[0 q"},
		// The character set for drawing lines.
		{on: re(`^\x1b[()]0`), undo: "\x1b(B\x0f"},
		// The palette and the default colours.
		{on: re(`^\x1b\](?:4|1[0-2]);`), undo: "\x1b]104\a\x1b]110\a\x1b]111\a\x1b]112\a"},
		// An open link.
		{on: re(`^\x1b\]8;[^;]*;[^\a\x1b]`), off: re(`^\x1b\]8;`), undo: "\x1b]8;;\a"},
		// A reported status.
		{on: re(`^\x1b\]7501;`), undo: "\x1b]7501;state=clear\a"},
		// The style of text.
		{on: re(`^\x1b\[[\d;:]*[1-9][\d;:]*m`), off: re(`^\x1b\[0*m`), undo: "\x1b[m"},
	}
})
