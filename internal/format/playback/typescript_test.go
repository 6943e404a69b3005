package playback

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

func TestBSDTypescript(t *testing.T) {
	const (
		header = "Script started on Thu Jan  1 10:00:00 2026\n"
		footer = "\nScript done on Thu Jan  1 10:00:01 2026\n"
	)
	for _, output := range []string{
		"",
		"hi\r\n",
		"no line end",
		"Command: output\r\nCommand exit status: 3\r\n",
		strings.Repeat("long\r\n", 1000),
	} {
		for _, typescript := range []string{
			header + output + footer,
			header + "Command: echo hi\n" + output + "\nCommand exit status: 127" + footer,
		} {
			length, _ := typescriptHeader([]byte(typescript))
			got, err := io.ReadAll(withoutFooter(bufio.NewReader(strings.NewReader(typescript[length:]))))
			if err != nil || string(got) != output {
				t.Errorf("%q: got %q, %v", typescript, got, err)
			}
		}
	}
}
