package folder

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestIsLoginTemp(t *testing.T) {
	for path, want := range map[string]bool{
		"/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/":         true,
		"/private/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T":  true,
		"/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/tmp.8Zq1": false,
		"/tmp": false,
	} {
		if got := isLoginTemp(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestPreferShared(t *testing.T) {
	login, shared := t.TempDir(), filepath.Join(t.TempDir(), "ptyctl")
	expect := func(when, want string) {
		t.Helper()
		if got := preferShared(login, shared); got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	expect("at first", shared)

	record := filepath.Join(login, "old"+recordSuffix)
	if err := os.WriteFile(record, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	expect("with a session in the login's folder", login)
	if err := os.Remove(record); err != nil {
		t.Fatal(err)
	}
	expect("once that has ended", shared)

	if err := os.Chmod(shared, 0o777); err != nil {
		t.Fatal(err)
	}
	expect("when the shared one is unsafe", login)
}

func TestRefusedSocketHasAHint(t *testing.T) {
	err := Folder{"/folder"}.atSocket("a.sock", func(*net.UnixAddr) error {
		return &net.OpError{Op: "listen", Err: os.NewSyscallError("bind", syscall.EPERM)}
	})
	if err == nil || !strings.Contains(err.Error(), "sandbox") {
		t.Errorf("got %v", err)
	}
}
