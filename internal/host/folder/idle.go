package folder

import (
	"os"
	"strconv"
)

// idleSuffix marks the socket of a process that is in Idle.
const idleSuffix = ".idle"

// Idle imitates a daemon that runs in the foreground: it blocks until stop is closed or Dismiss is called.
func (f Folder) Idle(stop <-chan struct{}) error {
	name := strconv.Itoa(os.Getpid()) + idleSuffix
	listener, err := f.listen(name)
	if err != nil {
		return err
	}
	defer os.Remove(f.file(name))
	defer listener.Close()
	called := make(chan struct{})
	go func() { // ends with the listener
		_, _ = listener.Accept()
		close(called)
	}()
	select {
	case <-called:
	case <-stop:
	}
	return nil
}

// Dismiss makes Idle return in every process that is waiting in this folder.
func (f Folder) Dismiss() error {
	names, err := f.names(idleSuffix)
	for _, name := range names {
		if conn, err := f.dial(name + idleSuffix); err == nil {
			conn.Close()
		}
		_ = os.Remove(f.file(name + idleSuffix)) // the socket's owner may have removed it already
	}
	return err
}
