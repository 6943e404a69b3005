package host

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

const (
	recordSuffix = ".json"
	socketSuffix = ".sock"
	turnSuffix   = ".turn"
	activeFile   = "active"
	maxID        = 40
)

// A record is what is known of a session without asking its host, and all that
// it takes to clean up after one that was killed.
type record struct {
	Version int         `json:"version"`
	Args    []string    `json:"args"`
	Dir     string      `json:"dir"`
	Size    screen.Size `json:"size"`
	Created time.Time   `json:"created"`
	Host    int         `json:"host"`
	Tree    child.Tree  `json:"tree"`
}

func newID() string { return "s" + strings.ToLower(rand.Text()[:7]) }

// CheckID refuses what cannot name a session. An id starts with a letter, so a pid is never one.
func CheckID(id string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	switch {
	case id != "" && strings.Trim(id, "0123456789") == "":
		return failf(NoSession, "%q is a number, not a session id; use the session_id that run printed, not the pid", id)
	case id == "" || len(id) > maxID || !strings.Contains(letters, id[:1]) || strings.Trim(id, letters+"0123456789_-") != "":
		return failf(NoSession, "%q is not a session id: one starts with a letter, and has up to %d letters, digits, _ and -", id, maxID)
	}
	return nil
}

// claim makes and locks a session's record.
func (f Folder) claim(id string) (file *os.File, err error) {
	err = f.locked(func() error {
		if file, err = os.OpenFile(f.file(id+recordSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600); err != nil {
			return err
		}
		return flock(file, syscall.LOCK_EX)
	})
	if errors.Is(err, fs.ErrExist) {
		return nil, failf(Failed, "there is a session %s already; kill it first", id)
	}
	return file, err
}

// inspect returns a session's record, and whether its host lives. The last
// whole line of the file counts, so a reader never sees half a change.
func (f Folder) inspect(id string) (r record, alive bool, err error) {
	file, err := os.Open(f.file(id + recordSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return r, false, failf(NoSession, "there is no session %s: it was killed, or its --ttl ran out; start a new one with run", id)
	} else if err != nil {
		return r, false, err
	}
	defer file.Close()
	alive = errors.Is(flock(file, syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	var content bytes.Buffer
	_, err = content.ReadFrom(file)
	for line := range bytes.Lines(content.Bytes()) {
		_ = json.Unmarshal(line, &r) // a broken line changes nothing
	}
	return r, alive, err
}

// forget removes a session's files. The caller holds the folder's lock.
func (f Folder) forget(id string) error {
	if f.Active() == id {
		_ = os.Remove(f.file(activeFile)) // if it stays, it names a session that is gone
	}
	_ = os.Remove(f.file(id + socketSuffix)) // these may never have been made
	_ = os.Remove(f.file(id + turnSuffix))
	if err := os.Remove(f.file(id + recordSuffix)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Active returns the session that was last run or switched to, or "".
func (f Folder) Active() string {
	id, _ := os.Readlink(f.file(activeFile))
	return id
}

// Switch makes a session the active one.
func (f Folder) Switch(id string) error {
	return f.locked(func() error {
		if _, _, err := f.inspect(id); err != nil {
			return err
		}
		// The id is the target of a link, which one step replaces.
		fresh := f.file(activeFile + ".new")
		_ = os.Remove(fresh) // left by a process that was killed
		if err := os.Symlink(id, fresh); err != nil {
			return err
		}
		return os.Rename(fresh, f.file(activeFile))
	})
}
