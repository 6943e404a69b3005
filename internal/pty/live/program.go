package live

import (
	"context"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A Program is what the terminal sees of a running program. It is a child.Child,
// which describes these methods, or in tests a scripted one.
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
