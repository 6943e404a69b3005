package term

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"terminal-capture/internal/vt/screen"
)

// The numbers of the OSCs that set colours. Those that reset them are 100 more.
const (
	oscPalette    = 4
	oscForeground = 10
	oscBackground = 11
	oscCursor     = 12
	oscReset      = 100
)

// ResetColors goes back to Options.Theme.
func (t *Terminal) ResetColors() { t.theme = t.opts.Theme }

// recolor changes a copy of the theme, because screens that have been read share it.
func (t *Terminal) recolor(change func(theme *screen.Theme)) {
	theme := copyOf(t.theme)
	change(&theme)
	t.theme = &theme
	if theme == (screen.Theme{}) {
		t.theme = nil
	}
}

func copyOf(theme *screen.Theme) screen.Theme {
	if theme == nil {
		return screen.Theme{}
	}
	return *theme
}

// setPalette is OSC 4, whose arguments are pairs of an index, and a colour or "?".
func (t *Terminal) setPalette(args []string) {
	for ; len(args) >= 2; args = args[2:] {
		index, err := strconv.ParseUint(args[0], 10, 8)
		color := parseColor(args[1])
		switch {
		case err != nil:
		case args[1] == "?":
			t.reportColor(fmt.Sprintf("%d;%d", oscPalette, index), t.theme.Resolve(screen.Palette(uint8(index))))
		case color != 0:
			t.recolor(func(theme *screen.Theme) { theme.Palette[index] = color })
		}
	}
}

// resetPalette is OSC 104, which resets the entries that it lists, or else all.
func (t *Terminal) resetPalette(list string) {
	initial := copyOf(t.opts.Theme).Palette
	t.recolor(func(theme *screen.Theme) {
		if list == "" {
			theme.Palette = initial
		}
		for arg := range strings.SplitSeq(list, ";") {
			if index, err := strconv.ParseUint(arg, 10, 8); err == nil {
				theme.Palette[index] = initial[index]
			}
		}
	})
}

// dynamicColor returns the entry that OSC 10, 11 or 12 stands for.
func dynamicColor(theme *screen.Theme, osc int) *screen.Color {
	switch osc {
	case oscForeground:
		return &theme.FG
	case oscBackground:
		return &theme.BG
	}
	return &theme.Cursor
}

// setDynamicColors is OSC 10, 11 or 12. Each further argument is for the next of those.
func (t *Terminal) setDynamicColors(osc int, args []string) {
	for ; len(args) > 0 && osc <= oscCursor; osc, args = osc+1, args[1:] {
		color := parseColor(args[0])
		switch {
		case color != 0:
			t.recolor(func(theme *screen.Theme) { *dynamicColor(theme, osc) = color })
		case args[0] != "?":
		case osc == oscBackground:
			t.reportColor(strconv.Itoa(osc), t.theme.Background())
		default:
			theme := copyOf(t.theme)
			t.reportColor(strconv.Itoa(osc), cmp.Or(*dynamicColor(&theme, osc), theme.Foreground()))
		}
	}
}

func (t *Terminal) resetDynamicColor(osc int) {
	initial := copyOf(t.opts.Theme)
	t.recolor(func(theme *screen.Theme) { *dynamicColor(theme, osc) = *dynamicColor(&initial, osc) })
}

func (t *Terminal) reportColor(name string, c screen.Color) {
	r, g, b := c.Channels()
	t.replyOSC(fmt.Sprintf("%s;rgb:%02x%02x/%02x%02x/%02x%02x", name, r, r, g, g, b, b))
}

// colorScheme returns 1 for a dark background and 2 for a light one.
func (t *Terminal) colorScheme() int {
	r, g, b := t.theme.Background().Channels()
	if brightness := (299*int(r) + 587*int(g) + 114*int(b)) / 1000; brightness > 127 {
		return 2
	}
	return 1
}

// parseColor reads rgb:R/G/B or #RGB, with one to four hex digits a channel, or a name. It returns 0 for anything else.
func parseColor(spec string) screen.Color {
	spec = strings.ToLower(spec)
	var channels []string
	if rest, ok := strings.CutPrefix(spec, "rgb:"); ok {
		channels = strings.Split(rest, "/")
	} else if rest, ok := strings.CutPrefix(spec, "#"); ok && len(rest)%3 == 0 {
		n := len(rest) / 3
		channels = []string{rest[:n], rest[n : 2*n], rest[2*n:]}
	} else if named, ok := colornames.Map[strings.ReplaceAll(spec, " ", "")]; ok {
		return screen.RGB(named.R, named.G, named.B)
	}
	var rgb [3]uint8
	if len(channels) != len(rgb) {
		return 0
	}
	for i, digits := range channels {
		value, err := strconv.ParseUint(digits, 16, 16)
		if err != nil || len(digits) > 4 {
			return 0
		}
		if len(digits) == 1 {
			value *= 0x11
		}
		rgb[i] = uint8(value >> (4 * max(len(digits)-2, 0)))
	}
	return screen.RGB(rgb[0], rgb[1], rgb[2])
}
