package host

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// Flag is the first argument of a process that is to be a host; see ServeIfHost.
const Flag = "--host"

// Options describe a new session.
type Options struct {
	child.Spec
	ID         string // or "" for a random one
	Scrollback int
	TTL        time.Duration // or 0 for none
	Record     string        // the absolute path of an asciicast file to write, or ""
}

// An order is what a host is told as it starts. JSON would alter a string that is not UTF-8.
type order struct {
	Folder, Dir, Record []byte
	Args, Env           [][]byte
	Size                screen.Size
	Scrollback          int
	TTL                 time.Duration
}

func convert[From, To string | []byte](list []From) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = To(item)
	}
	return converted
}

// Launch starts a host, which outlives this process, and returns once its program is running.
func (f Folder) Launch(opts Options) (id string, pid int, err error) {
	if id = opts.ID; id == "" {
		id = newID()
	}
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return "", 0, fmt.Errorf("cannot find the current folder: %w", err)
	}
	line, err := startHost(id)
	if err != nil {
		return "", 0, fmt.Errorf("cannot start a host process: %w", pathless(err))
	}
	defer line.Close()
	var response Response
	err = json.NewEncoder(line).Encode(order{
		[]byte(f.path), []byte(dir), []byte(opts.Record), convert[string, []byte](opts.Args), convert[string, []byte](opts.Env), opts.Size, opts.Scrollback, opts.TTL,
	})
	if err == nil {
		err = json.NewDecoder(line).Decode(&response)
	}
	switch {
	case err != nil:
		return "", 0, fmt.Errorf("the host process ended as it started: %w", err)
	case response.Error != nil:
		return "", 0, response.Error
	}
	return id, response.Pid, nil
}

// startHost returns a socket whose other end is the host's stdin.
func startHost(id string) (*os.File, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(pair[1])
	line := os.NewFile(uintptr(pair[0]), "host")
	closeInheritedOnExec()
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	if _, err := syscall.ForkExec(self, []string{"ptyctl", Flag, id}, &syscall.ProcAttr{
		Dir: "/", Env: os.Environ(), Files: []uintptr{uintptr(pair[1]), null.Fd(), null.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	}); err != nil {
		line.Close()
		return nil, err
	}
	return line, nil
}
