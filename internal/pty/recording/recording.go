// Package recording writes a live program's output, and never its input, to an asciicast file.
//
// Give the output to a [Recorder] from [New]. After Close, show its Warning, if it has one.
package recording

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/asciicast"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/vt/screen"
)

// A Recorder masks secrets as it writes. Its methods may be called concurrently. On a nil Recorder they do
// nothing, except Write, which must not be called.
type Recorder struct {
	mu     sync.Mutex
	file   *os.File
	cast   *asciicast.Writer
	masker *secret.Stream
}

// New starts a recording, or returns nil if the path is "".
func New(path string, size screen.Size, secrets *secret.Set) (*Recorder, error) {
	if path == "" {
		return nil, nil
	}
	file, err := cli.Create(path, 0o666)
	if err != nil {
		return nil, explain(err)
	}
	cast, err := asciicast.NewWriter(file, size, child.Term)
	if err != nil {
		file.Close()
		return nil, explain(err)
	}
	return &Recorder{file: file, cast: cast, masker: secret.NewStream(secrets, size)}, nil
}

// explain rewords a file error to name the recording. It returns any other error, or nil, unchanged.
func explain(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("cannot write the recording %s: %w", failure.Path, failure.Err)
	}
	return err
}

// Write records output. A possible prefix of a secret is buffered until the next Write, or Close.
func (r *Recorder) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.cast.Write(r.masker.Mask(data))
	return len(data), explain(err)
}

// Resize records a new size.
func (r *Recorder) Resize(size screen.Size) error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.masker.Resize(size)
	return unlessClosed(r.cast.Resize(size))
}

// Mark records a marker.
func (r *Recorder) Mark(label string) error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return unlessClosed(r.cast.Mark(label))
}

// unlessClosed is explain, but ignores the error of writing to a closed recording.
func unlessClosed(err error) error {
	if errors.Is(err, os.ErrClosed) {
		return nil
	}
	return explain(err)
}

// Close ends the recording.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.cast.Write(r.masker.Rest())
	return explain(errors.Join(err, r.cast.Flush(), r.file.Close()))
}

// MakePrivate lets only the owner read the recording.
func (r *Recorder) MakePrivate() error {
	if r == nil {
		return nil
	}
	return explain(cli.MakePrivate(r.file))
}

// Warning returns a warning if the recording may hold a secret that could not be masked, and otherwise "".
func (r *Recorder) Warning() string {
	if r == nil {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.masker.Leaked() {
		return ""
	}
	return fmt.Sprintf("the recording %s may hold a secret, "+
		"because the program drew it in pieces that cannot be masked; do not share it", r.file.Name())
}
