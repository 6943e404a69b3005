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
