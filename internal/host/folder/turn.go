package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// turnSuffix marks the file whose lock is a caller's turn. Only the holder of that lock may remove the file.
const turnSuffix = ".turn"

// Reserve makes callers that need a session to themselves take turns. The session need not exist yet.
func (f Folder) Reserve(ctx context.Context, id string) (release func(), err error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	type outcome struct {
		release func()
		err     error
	}
	locked := make(chan outcome)
	go func() { // the wait for a lock cannot be interrupted, so at worst this ends with the process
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

// lockTurn locks the file of a session's turn, and returns a function that removes and unlocks it.
// A caller that waited for a file which has since been removed starts again with the current file.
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
				_ = os.Remove(file.Name()) // a file that stays is reused
				file.Close()
			}, nil
		}
		file.Close()
		if lockErr != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// removeTurn removes the file that a killed caller has left, and leaves the file of a caller that still has its turn.
func (f Folder) removeTurn(id string) {
	if release, err := f.lockTurn(id, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		release()
	}
}

// IsReserved reports whether a caller has its turn at the session now.
func (f Folder) IsReserved(id string) bool {
	file, err := os.Open(f.file(id + turnSuffix))
	if err != nil {
		return false
	}
	defer file.Close()
	return flock(file, syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
