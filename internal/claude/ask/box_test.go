package ask

import (
	"strings"
	"testing"

	"terminal-capture/internal/format/playback"
)

func TestDraft(t *testing.T) {
	const cursor = "\x1b[7m \x1b[m"
	for box, rows := range map[string]int{
		"❯\u00a0":          0,
		"❯\u00a0" + cursor: 0,
		"❯\u00a0\x1b[7mT\x1b[0;2mry\x1b[m \x1b[2mthis\x1b[m": 0,
		"❯\u00a0\x1b[7mT\x1b[mry this":                       1,
		"❯\u00a0\x1b[7mx\x1b[m":                              1,
		"❯\u00a0 " + cursor:                                  1,
		"!\u00a0" + cursor:                                   1,
		"❯\u00a0\n  two" + cursor:                            2,
	} {
		drawn := strings.ReplaceAll("❯ earlier\n────\n"+box+"\n────\n  hints", "\n", "\r\n")
		played, err := playback.Play(strings.NewReader(drawn), playback.Options{Warn: func(string) {}})
		if err != nil {
			t.Fatal(err)
		}
		if got := draft(played.Screen().Lines); len(got) != rows {
			t.Errorf("the draft in %q is %q, want %d rows", box, got, rows)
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
