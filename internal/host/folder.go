// Package host keeps sessions open between commands. Each session has a
// process of its own, the host, which answers requests on a socket in a private
// folder. No process is shared, so no failure is.
//
// A session NAME is two files: NAME.sock, and NAME.json, which the host keeps
// locked for as long as it lives. docs/formats.md describes them and the wire.
package host

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Folder holds one user's sessions. Only that user can enter it.
type Folder struct{ path string }

// OpenFolder returns $PTYCTL_DIR or the user's runtime folder, and makes it if need be.
func OpenFolder() (Folder, error) {
	path := os.Getenv("PTYCTL_DIR")
	if path == "" {
		path = defaultFolder()
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return Folder{}, err
	}
	if err := makePrivate(path); err != nil {
		return Folder{}, failf(Unsafe, "cannot keep sessions in %s: %v", path, pathless(err))
	}
	return Folder{path}, nil
}

func defaultFolder() string {
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); runtime != "" && checkPrivate(runtime) == nil {
		return filepath.Join(runtime, "ptyctl")
	}
	name := "ptyctl-" + strconv.Itoa(os.Geteuid())
	path := filepath.Join(os.TempDir(), name)
	if isLoginTemp(os.TempDir()) {
		return preferShared(path, filepath.Join("/tmp", name))
	}
	return path
}

// isLoginTemp reports whether path is the TMPDIR that macOS sets at login. Nobody
// chose it, and the same user's cron jobs and sudo shells do not have it.
func isLoginTemp(path string) bool {
	matches, _ := filepath.Match("/var/folders/*/*/T", strings.TrimPrefix(filepath.Clean(path), "/private"))
	return matches
}

// preferShared returns the folder that a shell with no TMPDIR uses too, unless
// it cannot be used, or the login's own still has sessions.
func preferShared(login, shared string) string {
	if sessions, _ := (Folder{login}).names(recordSuffix); len(sessions) > 0 {
		return login
	}
	if makePrivate(shared) != nil || unix.Access(shared, unix.W_OK) != nil {
		return login
	}
	return shared
}

// makePrivate makes a folder if there is none, and checks it.
func makePrivate(path string) error {
	if err := checkPrivate(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return checkPrivate(path)
}

func checkPrivate(path string) error {
	var info syscall.Stat_t
	switch err := syscall.Lstat(path, &info); {
	case err != nil:
		return err
	case info.Mode&syscall.S_IFMT == syscall.S_IFLNK:
		return errors.New("it is a symlink; set PTYCTL_DIR to a real folder")
	case info.Mode&syscall.S_IFMT != syscall.S_IFDIR:
		return errors.New("it is not a folder")
	case int(info.Uid) != os.Geteuid():
		return fmt.Errorf("its owner is user %d; set PTYCTL_DIR to a folder of your own", info.Uid)
	case info.Mode&0o077 != 0:
		return fmt.Errorf("its mode is %04o, which lets other users in; chmod it to 0700", info.Mode&0o777)
	}
	return nil
}

func pathless(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func (f Folder) String() string { return f.path }

func (f Folder) file(name string) string { return filepath.Join(f.path, name) }

// names returns, without the suffix, the files that have it.
func (f Folder) names(suffix string) (names []string, err error) {
	entries, err := os.ReadDir(f.path)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// locked runs a change to the folder's files that no other may come between.
func (f Folder) locked(change func() error) error {
	dir, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := flock(dir, syscall.LOCK_EX); err != nil {
		return err
	}
	return change()
}

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// maxAddress is the longest path that a socket can have on both systems.
const maxAddress = 103

// workingDir guards the process's current folder.
var workingDir sync.Mutex

// atSocket calls use with an address for a socket in the folder. If its path is
// too long for one, the address is relative, and use runs inside the folder.
func (f Folder) atSocket(name string, use func(*net.UnixAddr) error) error {
	if path := f.file(name); len(path) <= maxAddress {
		return withSandboxHint(use(&net.UnixAddr{Net: "unix", Name: path}))
	}
	workingDir.Lock()
	defer workingDir.Unlock()
	back, err := os.Open(".")
	if err != nil {
		return err
	}
	defer back.Close()
	if err := os.Chdir(f.path); err != nil {
		return err
	}
	return errors.Join(withSandboxHint(use(&net.UnixAddr{Net: "unix", Name: name})), back.Chdir())
}

func withSandboxHint(err error) error {
	if errors.Is(err, syscall.EPERM) {
		return fmt.Errorf("%w; if this is a sandbox, allow Unix sockets in it, or run this command outside it", err)
	}
	return err
}

func (f Folder) listen(name string) (listener *net.UnixListener, err error) {
	_ = os.Remove(f.file(name)) // left by a process that was killed
	err = f.atSocket(name, func(address *net.UnixAddr) error {
		if listener, err = net.ListenUnix("unix", address); err == nil {
			listener.SetUnlinkOnClose(false)
		}
		return err
	})
	return listener, err
}

func (f Folder) dial(name string) (conn *net.UnixConn, err error) {
	err = f.atSocket(name, func(address *net.UnixAddr) error {
		conn, err = net.DialUnix("unix", nil, address)
		return err
	})
	return conn, err
}
