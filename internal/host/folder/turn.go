package folder

import (
	"context"
	"os"
	"syscall"
)

// turnSuffix marks the file whose lock is a caller's turn.
const turnSuffix = ".turn"

// Reserve makes callers that need a session to themselves take turns. The session need not exist yet.
func (f Folder) Reserve(ctx context.Context, id string) (release func(), err error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.file(id+turnSuffix), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	release = func() {
		if _, err := f.Read(id); err != nil { // the caller started no session
			_ = os.Remove(file.Name())
		}
		file.Close()
	}
	locked := make(chan error, 1)
	go func() { // the wait for a lock cannot be interrupted, so at worst this ends with the process
		locked <- flock(file, syscall.LOCK_EX)
	}()
	select {
	case err := <-locked:
		return release, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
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
