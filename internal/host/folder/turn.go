package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// turnSuffix marks the lock file that reserves a session for one caller. Only the holder of the lock may remove the file.
const turnSuffix = ".turn"

// Reserve blocks until the caller has exclusive use of a session. The session need not exist yet.
func (f Folder) Reserve(ctx context.Context, id string) (release func(), err error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	type outcome struct {
		release func()
		err     error
	}
	locked := make(chan outcome)
	go func() { // flock cannot be interrupted, so this goroutine may last until the process exits
		release, err := f.lockTurn(id, syscall.LOCK_EX)
		select {
		case locked <- outcome{release, err}:
		case <-ctx.Done():
			if err == nil {
				release()
			}
		}
	}()
	select {
	case got := <-locked:
		return got.release, got.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// lockTurn locks a session's reservation file, and returns a function that removes and unlocks the file. If the
// file was removed during the wait for the lock, lockTurn tries again with the current file.
func (f Folder) lockTurn(id string, how int) (release func(), err error) {
	for {
		file, err := os.OpenFile(f.file(id+turnSuffix), os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		lockErr := flock(file, how)
		locked, lockedErr := file.Stat()
		current, currentErr := os.Stat(file.Name())
		err = errors.Join(lockErr, lockedErr, currentErr)
		if err == nil && os.SameFile(locked, current) {
			return func() {
				_ = os.Remove(file.Name()) // a leftover file is reused
				file.Close()
			}, nil
		}
		file.Close()
		if lockErr != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// removeTurn removes a reservation file that a killed caller has left, but not a file that is still locked.
func (f Folder) removeTurn(id string) {
	if release, err := f.lockTurn(id, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		release()
	}
}

// IsReserved reports whether any caller has reserved the session.
func (f Folder) IsReserved(id string) bool {
	file, err := os.Open(f.file(id + turnSuffix))
	if err != nil {
		return false
	}
	defer file.Close()
	return flock(file, syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
