package drive

import (
	"errors"
	"fmt"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/recording"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/vt/screen"
)

// Records are what is written about a run, and the secrets that are kept out of that. They
// may outlast a program that is started again. The zero value writes nothing.
type Records struct {
	secrets  secret.Set
	recorder *recording.Recorder
	trace    *trace.Log
}

// Paths name the files of Records. Either may be "".
type Paths struct{ Recording, Trace string }

// OpenRecords creates the files, for a screen of that size. The caller must call CloseRecording and End.
func OpenRecords(paths Paths, size screen.Size) (r *Records, err error) {
	if paths.Trace != "" && cli.IsSameFile(paths.Trace, paths.Recording) {
		return nil, errors.New("--trace and --record name the same file")
	}
	r = new(Records)
	r.trace, err = trace.Open(paths.Trace, &r.secrets)
	if err != nil {
		return nil, err
	}
	r.recorder, err = recording.New(paths.Recording, size, &r.secrets)
	if err != nil {
		return nil, r.End(0, trace.Why{}, err)
	}
	return r, nil
}

// AddSecrets notes what the steps will type in secret, so that it is masked even before they do.
func (r *Records) AddSecrets(steps []action.Action) {
	for _, step := range steps {
		r.secrets.Add(step.Secret())
	}
}

// Mask replaces each secret in a message with asterisks.
func (r *Records) Mask(message string) string { return r.secrets.Mask(message) }

// Quote returns the start of a text in quotes, for a message. It masks first, because a secret that is quoted or cut cannot be.
func (r *Records) Quote(text string) string { return fmt.Sprintf("%.60q", r.Mask(text)) }

// Name returns an action as a message may give it.
func (r *Records) Name(a action.Action) string { return a.Masked(&r.secrets) }

// Notices returns a function that traces a notice, and passes it on with its secrets masked.
func (r *Records) Notices(show func(message string)) func(message string) {
	return func(message string) {
		r.trace.Notice(message)
		show(r.Mask(message))
	}
}

// Resize records a size that is not a step's.
func (r *Records) Resize(size screen.Size) error { return r.recorder.Resize(size) }

// CloseRecording ends the recording, once the program's output has been drained.
func (r *Records) CloseRecording() error { return r.recorder.Close() }

// Warning says that the recording holds a secret that could not be masked, or is "".
func (r *Records) Warning() string { return r.recorder.Warning() }

// End ends the trace with the result of a run, as Exit takes it. It returns err, or else a failure to write the trace.
func (r *Records) End(status int, why trace.Why, err error) error {
	var failure *trace.Failure
	if status = statusOf(status, err); isFailure(err) {
		failure = &trace.Failure{Error: err.Error()}
	}
	if signal, ok := errors.AsType[*cli.ExitError](err); ok && signal.Err == nil {
		failure.Error = "a signal has ended the run"
	}
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		failure.Program = unfinished.Program
		failure.Screen = unfinished.Screen
	}
	if traceErr := r.trace.End(status, why, failure); err == nil {
		return traceErr
	}
	return err
}
