package playback

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTypescripts(t *testing.T) {
	const date, size = "2026-01-01 10:00:00+01:00", `TERM="xterm" COLUMNS="120" LINES="40"`
	for name, around := range map[string][2]string{
		"util-linux": {"Script started on " + date + " [" + size + "]\n", "\nScript done on " + date + " [COMMAND_EXIT_CODE=\"0\"]\n"},
		"German":     {"Skript gestartet auf " + date + " [COMMAND=\"a\nb\" <nicht auf Terminal ausgeführt>]\n", "\nSkript beendet auf " + date + " [<Größe>]\n"},
		"Japanese":   {"スクリプトを " + date + " に開始 [" + size + "]\n", "\nスクリプトを " + date + " に終了 [終了コード=\"1\"]\n"},
		"macOS":      {"Script started on Thu Jan  1 10:00:00 2026\n", "\nScript done on Thu Jan  1 10:00:01 2026\n"},
		"BSD":        {"Script started on Thu Jan  1 10:00:00 2026\nCommand: echo hi\n", "\nCommand exit status: 127\nScript done on Thu Jan  1 10:00:01 2026\n"},
	} {
		header, footer := around[0], around[1]
		const quoted = "Command: output\nCommand exit status: 3\nScript done on Friday\nScript started on Monday\n"
		for input, want := range map[string]string{
			header + footer:                 "",
			header + "no line end" + footer: "no line end\n",
			header + strings.ReplaceAll(quoted, "\n", "\r\n") + footer:                    quoted,
			header + "one\r\n$" + footer + header + "two\r\n" + footer:                    "one\n$\ntwo\n",
			strings.ReplaceAll(header+"one\n"+footer+header+"two\n"+footer, "\n", "\r\n"): "one\ntwo\n",
			header + "killed\r\n\x1b[?1049hvim" + header + "two" + footer:                 "killed\ntwo\n",
		} {
			for _, in := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
				if got := outcome(in, Options{}); got != "40x120 "+want {
					t.Errorf("%s, %q: got %q, want %q", name, input, got, want)
				}
			}
		}
	}
}
