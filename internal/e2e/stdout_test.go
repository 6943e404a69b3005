package e2e

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"
)

// socketStdout returns the ends of a socket that works one way only, as Bun and ksh make for a pipe.
func socketStdout(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair := must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	must(0, syscall.Shutdown(pair[0], syscall.SHUT_WR))
	reader, writer = os.NewFile(uintptr(pair[0]), "reader"), os.NewFile(uintptr(pair[1]), "writer")
	t.Cleanup(func() { reader.Close() })
	return reader, writer
}

func TestHalfClosedSocketIsStillRead(t *testing.T) {
	reader, writer := socketStdout(t)
	cmd := newShell(t).command(`ptycap --wait up --line hello -- puppet say:up read | stripansi`)
	cmd.Stdout = writer
	must(0, cmd.Start())
	writer.Close()
	got := string(must(io.ReadAll(reader)))
	if err := cmd.Wait(); err != nil || got != "uphello\r\ngot \"hello\\n\"\r\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestClosedSocketEndsACapture(t *testing.T) {
	skipOn(t, "gvisor", "its poll does not show that a socket's reader has gone")
	reader, writer := socketStdout(t)
	cmd := newShell(t).command(`ptycap --idle 0 --timeout 30s -- puppet 'say:up\n' hang`)
	cmd.Stdout = writer
	must(0, cmd.Start())
	writer.Close()
	must(bufio.NewReader(reader).ReadString('\n'))
	reader.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
