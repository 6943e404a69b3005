//go:build !macmodel

package child

import (
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// maxKeptFiles keeps this process within its first 64 descriptors. The kernel pauses a multithreaded
// process for many milliseconds when it grows the descriptor table.
const maxKeptFiles = 40

// A thread is a thread of a process. The main thread's id is the process's.
type thread struct{ pid, tid int }

func mainThread(pid int) thread { return thread{pid: pid, tid: pid} }

func (t thread) path(name string) string {
	return procPath(t.pid, "task/"+strconv.Itoa(t.tid)+"/"+name)
}

func (t thread) open(name string) (fd int, err error) {
	return unix.Open(t.path(name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
}

type threadFile struct {
	thread
	name string
}

// threadFiles reads the files of threads in /proc. It keeps them open, because
// opening one costs more than reading it.
type threadFiles struct {
	kept map[threadFile]int // descriptors
	buf  []byte
}

// read returns a file's content, which is valid until the next call.
func (f *threadFiles) read(t thread, name string) ([]byte, error) {
	key := threadFile{thread: t, name: name}
	if fd, ok := f.kept[key]; ok {
		if content, err := f.readAll(fd); err == nil {
			return content, nil
		}
		f.drop(key) // the thread has exited, and its id may have been reused
	}
	fd, err := t.open(name)
	if err != nil {
		return nil, err
	}
	if len(f.kept) < maxKeptFiles {
		f.kept[key] = fd
	} else {
		defer unix.Close(fd)
	}
	return f.readAll(fd)
}

// readOnce is read for a file that is not worth keeping open.
func (f *threadFiles) readOnce(t thread, name string) ([]byte, error) {
	fd, err := t.open(name)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	return f.readAll(fd)
}

// readAll relies on /proc giving about a page at a time, so that a read of less
// than half a page is the last.
func (f *threadFiles) readAll(fd int) ([]byte, error) {
	const page = 4096
	f.buf = f.buf[:0]
	for {
		at := len(f.buf)
		f.buf = slices.Grow(f.buf, page)
		n, err := unix.Pread(fd, f.buf[at:at+page], int64(at))
		if err != nil {
			return nil, err
		}
		f.buf = f.buf[:at+n]
		if n < page/2 {
			return f.buf, nil
		}
	}
}

// keepOnly closes the files of the threads that are not wanted.
func (f *threadFiles) keepOnly(wanted func(thread) bool) {
	for key := range f.kept {
		if !wanted(key.thread) {
			f.drop(key)
		}
	}
}

func (f *threadFiles) drop(key threadFile) {
	unix.Close(f.kept[key])
	delete(f.kept, key)
}
