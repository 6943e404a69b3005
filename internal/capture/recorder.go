package capture

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"terminal-capture/internal/format/asciicast"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A recorder writes output, and never input, to an asciicast file. A nil
// recorder records nothing.
type recorder struct {
	mu     sync.Mutex
	file   *os.File
	cast   *asciicast.Writer
	masker *masker
}

func newRecorder(path string, size screen.Size, all []action.Step) (*recorder, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, recordingError(err)
	}
	cast, err := asciicast.NewWriter(file, size, child.Term)
	if err != nil {
		file.Close()
		return nil, recordingError(err)
	}
	return &recorder{file: file, cast: cast, masker: newMasker(all)}, nil
}

func recordingError(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("cannot write the recording %s: %w", failure.Path, failure.Err)
	}
	return err
}

func (r *recorder) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.cast.Write(r.masker.mask(data))
	return len(data), recordingError(err)
}

func (r *recorder) resize(size screen.Size) error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.cast.Resize(size); !errors.Is(err, os.ErrClosed) {
		return recordingError(err)
	}
	return nil
}

func (r *recorder) close() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.cast.Write(r.masker.held)
	return recordingError(errors.Join(err, r.cast.Flush(), r.file.Close()))
}
