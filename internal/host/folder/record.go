package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

const (
	recordSuffix = ".json"
	socketSuffix = ".sock"
	filesSuffix  = ".files"
	activeFile   = "active"
)

// Version is the format version of a session's files.
const Version = 1

// A Record has what is known about a session without asking its host, including everything needed to clean up after a killed host.
type Record struct {
	Version int         `json:"version"`
	Args    []string    `json:"args"`
	Dir     string      `json:"dir"`
	Size    screen.Size `json:"size"`
	Created time.Time   `json:"created"`
	Host    int         `json:"host"` // the host's pid, or 0 while the host is starting
	Tree    child.Tree  `json:"tree"`
	// IsIDRandom means that the user did not choose the session's id.
	IsIDRandom bool `json:"random_id,omitempty"`

	// HostLives means that the host held its lock when the record was read.
	HostLives bool `json:"-"`
}

// IDs returns the sessions that have a record, dead or alive.
func (f Folder) IDs() ([]string, error) { return f.names(recordSuffix) }

// FilesDir returns the path of a folder in which a caller may keep files for a session. The folder is removed with the session.
func (f Folder) FilesDir(id string) string { return f.file(id + filesSuffix) }

// Claim creates and locks a session's record file. The host keeps the file open, and appends a Record, as a line
// of JSON, each time it starts the program.
func (f Folder) Claim(id string) (*os.File, error) {
	var file *os.File
	err := f.locked(func() (err error) {
		file, err = os.OpenFile(f.file(id+recordSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		return flock(file, syscall.LOCK_EX)
	})
	if errors.Is(err, fs.ErrExist) {
		return nil, wire.Errorf(wire.Taken, "session %s already exists; kill it first, or choose another name", id)
	}
	return file, err
}

// Read returns a session's record. The last complete line of the file is used, so a reader never sees a partial update.
func (f Folder) Read(id string) (Record, error) {
	file, err := os.Open(f.file(id + recordSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		const advice = "the name is wrong, the session was killed, or its --ttl ran out; list the sessions with ptyctl sessions, or start a new session with run"
		return Record{}, wire.Errorf(wire.NoSession, "there is no session %s: %s", id, advice)
	}
	if err != nil {
		return Record{}, err
	}
	defer file.Close()
	lockErr := flock(file, syscall.LOCK_SH|syscall.LOCK_NB)
	record := Record{HostLives: errors.Is(lockErr, syscall.EWOULDBLOCK)}
	content, err := io.ReadAll(file)
	for line := range bytes.Lines(content) {
		_ = json.Unmarshal(line, &record) // a broken line changes nothing
	}
	return record, err
}

// ReadClaimed is Read for a session that may be starting. Between creating a record and locking it, Claim leaves
// a session that looks dead, so ReadClaimed waits for Claim to finish.
func (f Folder) ReadClaimed(id string) (Record, error) {
	record, err := f.Read(id)
	if record.HostLives || err != nil {
		return record, err
	}
	err = f.locked(func() (err error) {
		record, err = f.Read(id)
		return err
	})
	return record, err
}

// Remove removes a session's files. Only the session's own host may call it.
func (f Folder) Remove(id string) error {
	return f.locked(func() error { return f.remove(id) })
}

// RemoveDead removes a session's files, unless a new session has taken its id.
func (f Folder) RemoveDead(id string) error {
	return f.locked(func() error {
		if record, _ := f.Read(id); record.HostLives {
			return nil
		}
		return f.remove(id)
	})
}

// remove must be called with the folder's lock held.
func (f Folder) remove(id string) error {
	if f.Active() == id {
		_ = os.Remove(f.file(activeFile)) // a leftover link only names a session that no longer exists
	}
	_ = os.Remove(f.file(id + socketSuffix)) // these files may never have been created
	_ = os.RemoveAll(f.FilesDir(id))
	f.removeTurn(id)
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
		if _, err := f.Read(id); err != nil {
			return err
		}
		// The id is stored as the target of a symlink, which a rename replaces atomically.
		fresh := f.file(activeFile + ".new")
		_ = os.Remove(fresh) // left by a process that was killed
		if err := os.Symlink(id, fresh); err != nil {
			return err
		}
		return os.Rename(fresh, f.file(activeFile))
	})
}
