package ask

import (
	"strings"
	"testing"

	"terminal-capture/internal/format/playback"
)

func TestDraft(t *testing.T) {
	const cursor = "\x1b[7m \x1b[m"
	for box, want := range map[string]bool{
		"❯\u00a0":          false,
		"❯\u00a0" + cursor: false,
		"❯\u00a0\x1b[7mT\x1b[0;2mry\x1b[m \x1b[2mthis\x1b[m": false,
		"❯\u00a0\x1b[7mT\x1b[mry this":                       true,
		"❯\u00a0\x1b[7mx\x1b[m":                              true,
		"❯\u00a0 " + cursor:                                  true,
		"!\u00a0" + cursor:                                   true,
		"❯\u00a0\n  two" + cursor:                            true,
	} {
		drawn := strings.ReplaceAll("❯ earlier\n────\n"+box+"\n────\n  hints", "\n", "\r\n")
		played, err := playback.Play(strings.NewReader(drawn), playback.Options{Warn: func(string) {}})
		if err != nil {
			t.Fatal(err)
		}
		if got := hasDraft(played.Screen().Lines); got != want {
			t.Errorf("%q: got %t", box, got)
		}
	}
}

func TestKeysGoOnlyToTheBox(t *testing.T) {
	const answer = "  row 39\n  row 40\n\n"
	for text, want := range map[string]bool{
		"● Yes.\n\n" + emptyBox:                                                   true,
		"  line 59\n\n  line 60\n" + rule + "  ⏸ manual mode on\n":                true,
		"❯\u00a0line 1\n" + rule + "  ⏸ manual mode on\n":                         true,
		answer + permissionDialog:                                                 false,
		answer + rule + " Bash command\n   rm b":                                  false,
		answer + offerDialog:                                                      false,
		answer + rule + "  Auto mode can't check\n\n  enter to stay in auto mode": false,
	} {
		if got := shows(text, promptBox); got != want {
			t.Errorf("got %t for\n%s", got, text)
		}
	}
}
