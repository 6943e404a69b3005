package attach

import (
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

func TestDetachKeys(t *testing.T) {
	const ctrlPB = "\x10\x02"
	for _, c := range []struct {
		name, detach  string
		reads, passed string // ^ stands for CSI, and | ends a read
		detached      bool
	}{
		{"legacy", ctrlPB, "a\x10|\x02b", "a", true},
		{"a false start", ctrlPB, "\x10|x\x02", "\x10x\x02", false},
		{"the first key twice", ctrlPB, "\x10\x10\x02", "\x10", true},
		{"modifyOtherKeys", ctrlPB, "^27;2;13~^27;5;112~|^27;5;98~", "^27;2;13~", true},
		{"kitty", ctrlPB, "^112;5u|^98;5u", "", true},
		{"kitty with Num Lock", ctrlPB, "^112;133u^98;133u", "", true},
		{"releases and Ctrl itself in between", ctrlPB, "^112;5u|^112;5:3u|^57442;1:3u|^57442;5u|^98;5u", "", true},
		{"a false start keeps its form", ctrlPB, "^112;5u|^112;5:3u|x", "^112;5u^112;5:3ux", false},
		{"a release is not held", ctrlPB, "^97;1:3u", "^97;1:3u", false},
		{"a read ends inside a key", ctrlPB, "^11|2;5u^98;|5u", "", true},
		{"Escape is not held", ctrlPB, "\x1b", "\x1b", false},
		{"Alt+[ is not held", ctrlPB, "^", "^", false},
		{"a broken sequence", ctrlPB, "^1|\x10\x02", "^1", true},
		{"F1 in legacy form", "\x1bOP", "\x1bOQ\x1bOP", "\x1bOQ", true},
		{"F1 in kitty's form", "\x1bOP", "^P", "", true},
		{"the end of a sequence is no key", "A", "^A", "^A", false},
	} {
		filter := detachFilter{detach: c.detach}
		passed, detached := "", false
		for read := range strings.SplitSeq(strings.ReplaceAll(c.reads, "^", "\x1b["), "|") {
			var more string
			more, detached = filter.feed(read)
			passed += strings.ReplaceAll(more, "\x1b[", "^")
		}
		if passed != c.passed || detached != c.detached {
			t.Errorf("%s: passed %q, and detached is %v", c.name, passed, detached)
		}
	}
}

func TestKeyboardModesAreMirroredAndUndone(t *testing.T) {
	person := term.New(term.Options{Size: screen.Size{Rows: 4, Cols: 8}})
	person.Write([]byte("\x1b[>4u")) // their shell's own flags
	before := person.Modes()
	view := newView(person)
	for _, modes := range []term.Modes{
		{Kitty: 1, ModifyOtherKeys: 2, AppKeypad: true},
		{Kitty: 31, ModifyOtherKeys: 1},
		{},
		{Kitty: 3, ModifyOtherKeys: 2, AppKeypad: true},
	} {
		person.Write(view.switchModes(modes))
		got := person.Modes()
		keyboard := term.Modes{Kitty: got.Kitty, ModifyOtherKeys: got.ModifyOtherKeys, AppKeypad: got.AppKeypad}
		if keyboard != modes {
			t.Errorf("the terminal has %+v, want %+v", keyboard, modes)
		}
	}
	view.close()
	if got := person.Modes(); got != before {
		t.Errorf("the terminal is left with %+v, want %+v", got, before)
	}
	person.Write([]byte("\x1b[?1049h"))
	if flags := person.Modes().Kitty; flags != 0 {
		t.Errorf("the alternate screen is left with the flags %d", flags)
	}
}
