package live

import (
	"context"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A Program is the terminal's view of a running program. child.Child implements and documents these methods; tests use a fake.
type Program interface {
	Read(buf []byte, deadline time.Time) (int, error)
	Write(ctx context.Context, data []byte) (int, error)
	FlushLine(ctx context.Context, next byte) (sent bool, err error)
	Resize(screen.Size) error

	Discipline() child.Discipline
	Unread() int
	Activity() child.Activity
	OutputPending() bool
	Relays() bool
	IsShell() bool
	Foreground() child.Foreground
	IsSuspended() bool
	ChangedSettings() (names []string, isKnown bool)
	Signal(syscall.Signal) error

	Tree() child.Tree
	Exited() <-chan struct{}
	Status() int
	AskToEnd(ctx context.Context)
	Release()
	Stop(child.Grace) (child.Stopped, error)
}
