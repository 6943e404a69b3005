package child

import (
	"fmt"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRelays(t *testing.T) {
	for _, test := range []struct {
		name, code string
		want       bool
	}{
		{"raw, with a master", "tty.setraw(0); ends = os.openpty()", true},
		{"raw, with a socket", "tty.setraw(0); ends = socket.socketpair()", true},
		{"raw, with a pipe", "tty.setraw(0); ends = os.pipe()", false},
		{"a line editor with a socket", "tty.setcbreak(0); ends = socket.socketpair()", false},
		{"canonical, with a master", "ends = os.openpty()", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := startReader(t, test.code).Relays(); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAnInheritedSocketMakesNoRelay(t *testing.T) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(ends[0])
	defer unix.Close(ends[1])
	if startReader(t, fmt.Sprintf("tty.setraw(0); os.fstat(%d)", ends[0])).Relays() {
		t.Error("it is taken for a relay")
	}
}

// startReader returns a Python program that has run code, and goes on to read its terminal.
func startReader(t *testing.T, code string) *running {
	t.Helper()
	r := start(t, "python3", "-c", "import os, socket, tty\n"+code+"\nprint('all', 'set', flush=True); os.read(0, 1)")
	r.awaitText("all set")
	return r
}
