package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// Create is os.Create, but write-only. A FIFO that is opened for both reading and writing never reports that its reader has exited.
func Create(path string, mode os.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
}

// MakePrivate gives a regular file the mode 0600, whatever mode it had before.
func MakePrivate(file *os.File) error {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	return file.Chmod(0o600)
}

// Replace replaces a file's content atomically. It follows a symlink, keeps the file's mode, and creates a missing folder.
func Replace(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if target, err := os.Readlink(path); err == nil { // a dangling symlink
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + "/" + target
		}
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) { // such as a symlink loop
			return err
		}
		return Replace(target, content)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // such as /dev/stdout
		return os.WriteFile(path, content, 0)
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(folder))
}

// CheckReplace returns the error that Replace would return, as far as that can be known without changing the file.
func CheckReplace(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return syscall.EISDIR
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return unix.Access(folder, unix.W_OK)
}

// IsSameFile reports whether both paths name the same regular file, which need not exist yet.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	absA, _ := filepath.Abs(a) // without a working directory, neither file can be created
	absB, _ := filepath.Abs(b)
	return absA == absB
}
