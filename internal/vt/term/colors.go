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
		if err != nil {
			continue
		}
		if args[1] == "?" {
			color := t.theme.Resolve(screen.Palette(uint8(index)))
			t.reportColor(fmt.Sprintf("%d;%d", oscPalette, index), color)
		} else if color := parseColor(args[1]); color != 0 {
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
func (t *Terminal) setDynamicColors(first int, args []string) {
	for i, arg := range args {
		osc := first + i
		if osc > oscCursor {
			return
		}
		if arg == "?" {
			t.reportColor(strconv.Itoa(osc), t.shownColor(osc))
		} else if color := parseColor(arg); color != 0 {
			t.recolor(func(theme *screen.Theme) { *dynamicColor(theme, osc) = color })
		}
	}
}

// shownColor is the answer to OSC 10, 11 or 12. A cursor without a colour has that of the text.
func (t *Terminal) shownColor(osc int) screen.Color {
	if osc == oscBackground {
		return t.theme.Background()
	}
	theme := copyOf(t.theme)
	return cmp.Or(*dynamicColor(&theme, osc), theme.Foreground())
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
	if rest, ok := strings.CutPrefix(spec, "rgb:"); ok {
		return parseChannels(strings.Split(rest, "/"))
	}
	if rest, ok := strings.CutPrefix(spec, "#"); ok && len(rest)%3 == 0 {
		n := len(rest) / 3
		return parseChannels([]string{rest[:n], rest[n : 2*n], rest[2*n:]})
	}
	if named, ok := colornames.Map[strings.ReplaceAll(spec, " ", "")]; ok {
		return screen.RGB(named.R, named.G, named.B)
	}
	return 0
}

// parseChannels reads red, green and blue, or returns 0. Each keeps its first two digits, and one digit is doubled.
func parseChannels(channels []string) screen.Color {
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
			rgb[i] = uint8(value * 0x11)
		} else {
			rgb[i] = uint8(value >> (4 * (len(digits) - 2)))
		}
	}
	return screen.RGB(rgb[0], rgb[1], rgb[2])
}
