package repl

import "testing"

func TestAPromptsTopLineHasNoEscapeSequences(t *testing.T) {
	for name, written := range map[string]string{
		"plain":           "~/src",
		"colours":         "\x1b[1;34m~/src\x1b(B\x1b[m ",
		"a title":         "\x1b]0;title\a~/src",
		"a saved cursor":  "\x1b7\x1b8~/src",
		"a character set": "\x1b(0\x1b(B~/src",
	} {
		t.Run(name, func(t *testing.T) {
			var tail rawTail
			tail.add([]byte("output\r\n\x1b[?2004h" + written + "\r\n$ "))
			if count, top := tail.promptAbove(); count != 1 || top != "~/src" {
				t.Errorf("got %d lines above, from %q", count, top)
			}
		})
	}
}

func TestTheAlternateScreenIsNoticed(t *testing.T) {
	for written, want := range map[string]bool{
		"\x1b[?1049hpage\x1b[?1049l": true,
		"\x1b[?1047h":                true,
		"\x1b[?47h":                  true,
		"\x1b[?25;1049h":             true,
		"\x1b[?1049l":                false,
		"\x1b[1049h":                 false,
		"\x1b[?2004h[?1049h":         false,
	} {
		for split := range len(written) {
			var tail rawTail
			tail.add([]byte(written[:split]))
			tail.add([]byte(written[split:]))
			if got := tail.usedAlternate(); got != want {
				t.Errorf("%q, split at %d: got %v", written, split, got)
			}
		}
	}
}
