package wire

import (
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// HostFlag is the first argument of a process that is to be a host. The second is the session's id.
const HostFlag = "--host"

// A Start is what a new host reads from its stdin, which is a socket. The host answers on that socket with one Response.
// Paths and arguments are bytes, because JSON would alter a string that is not UTF-8.
type Start struct {
	Folder     []byte
	Record     []byte
	Trace      []byte
	Rules      []action.Rule
	Dir        []byte
	Args       [][]byte
	Env        [][]byte
	Size       screen.Size
	Scrollback int
	TTL        time.Duration
	IsIDRandom bool
}

// SetProgram says what the host is to run.
func (s *Start) SetProgram(spec child.Spec) {
	s.Dir = []byte(spec.Dir)
	s.Args = convert[string, []byte](spec.Args)
	s.Env = convert[string, []byte](spec.Env)
	s.Size = spec.Size
}

// Program returns what the host is to run.
func (s *Start) Program() child.Spec {
	return child.Spec{
		Dir:  string(s.Dir),
		Args: convert[[]byte, string](s.Args),
		Env:  convert[[]byte, string](s.Env),
		Size: s.Size,
	}
}

func convert[From, To string | []byte](list []From) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = To(item)
	}
	return converted
}
