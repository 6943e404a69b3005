// Package folder is the private folder that holds one user's sessions.
//
// The session ID has two main files: ID.sock, and ID.json, which contains its Record and stays locked while the
// host is alive. docs/formats.md lists the other files.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
)

// A Folder holds one user's sessions. Only that user can enter it.
type Folder struct{ path string }

// Default returns the path of the user's folder: $PTYCTL_DIR, or one in the user's runtime folder.
func Default() string {
	if path := os.Getenv("PTYCTL_DIR"); path != "" {
		return path
	}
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

// Open creates the folder if necessary, and checks that the folder is private.
func Open(path string) (Folder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Folder{}, err
	}
	if err := makePrivate(path); err != nil {
		return Folder{}, wire.Errorf(wire.Unsafe, "cannot keep sessions in %s: %v", path, withSandboxHint(cli.Cause(err)))
	}
	return Folder{path}, nil
}

// isLoginTemp reports whether path is the TMPDIR that macOS sets at login. The user did not choose that value,
// and the same user's cron jobs and sudo shells do not have it.
func isLoginTemp(path string) bool {
	matches, _ := filepath.Match("/var/folders/*/*/T", strings.TrimPrefix(filepath.Clean(path), "/private"))
	return matches
}

// preferShared returns shared, the folder that a shell without TMPDIR also uses, unless shared is unusable or login still has sessions.
func preferShared(login, shared string) string {
	if sessions, _ := (Folder{login}).IDs(); len(sessions) > 0 {
		return login
	}
	if makePrivate(shared) != nil || unix.Access(shared, unix.W_OK) != nil {
		return login
	}
	return shared
}

// makePrivate creates a folder if it is missing, and checks that the folder is private.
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
	if err := syscall.Lstat(path, &info); err != nil {
		return err
	}
	switch {
	case info.Mode&syscall.S_IFMT == syscall.S_IFLNK:
		return errors.New("the path is a symlink; set PTYCTL_DIR to a real folder")
	case info.Mode&syscall.S_IFMT != syscall.S_IFDIR:
		return errors.New("the path is not a folder")
	case int(info.Uid) != os.Geteuid():
		return fmt.Errorf("the folder belongs to user %d; set PTYCTL_DIR to a folder of your own", info.Uid)
	case info.Mode&0o077 != 0:
		return fmt.Errorf("the folder's mode is %04o, which gives other users access; run chmod 0700 on it", info.Mode&0o777)
	}
	return nil
}

func (f Folder) String() string { return f.path }

func (f Folder) file(name string) string { return filepath.Join(f.path, name) }

// names lists the files that end in suffix, with the suffix removed.
func (f Folder) names(suffix string) (names []string, err error) {
	entries, err := os.ReadDir(f.path)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// locked runs change while holding the folder's exclusive lock.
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
