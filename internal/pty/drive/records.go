package drive

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/recording"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/vt/screen"
)

// Records are all that is said about a run: its recording, its trace, its notices and its final error.
// Each of these leaves the process through Records, which masks the run's secrets in it.
// Records may outlast a program that is restarted. The zero value writes nothing.
type Records struct {
	secrets  secret.Set
	recorder *recording.Recorder
	trace    *trace.Log
	echo     *secret.Writer // or nil, without Options.MaskedOutput
	messages Messages
}

// Paths name the files of Records. Either may be "".
type Paths struct{ Recording, Trace string }

// Messages are the functions that show messages to the user. Either may be nil.
type Messages struct {
	// Notice receives what is worth knowing about a run that goes well.
	Notice func(message string)
	// Warn receives what the user must not miss.
	Warn func(message string)
}

// OpenRecords creates the files, for a screen of that size. The caller must call Close.
func OpenRecords(paths Paths, size screen.Size, messages Messages) (r *Records, err error) {
	if paths.Trace != "" && cli.IsSameFile(paths.Trace, paths.Recording) {
		return nil, errors.New("--trace and --record name the same file")
	}
	r = &Records{messages: messages}
	r.trace, err = trace.Open(paths.Trace, &r.secrets)
	if err != nil {
		return nil, err
	}
	r.recorder, err = recording.New(paths.Recording, size, &r.secrets)
	if err != nil {
		return nil, r.Close(0, trace.Why{}, err)
	}
	return r, nil
}

// AddSecrets notes the secrets that the steps will type, so that they are masked even before that.
// A piece of a secret cannot be masked, so the recording also becomes private.
func (r *Records) AddSecrets(steps []action.Action) (err error) {
	for _, step := range steps {
		if step.Has(action.Secret) {
			r.secrets.Add(step.Secret())
			err = cmp.Or(err, r.recorder.MakePrivate())
		}
	}
	return err
}

// Mask replaces each secret in a message with asterisks. It is for messages that go out by another way than Records.
func (r *Records) Mask(message string) string { return r.secrets.Message(message) }

// MaskedWriter returns a writer that masks the secrets in a program's output.
func (r *Records) MaskedWriter(out io.Writer) *secret.Writer {
	return secret.NewWriter(out, &r.secrets)
}

// Quote returns the start of a text in quotes. It masks first, because a secret that is cut short cannot be masked later.
func (r *Records) Quote(text string) string { return r.quote("%.60q", text) }

// QuoteAll is Quote for the whole text.
func (r *Records) QuoteAll(text string) string { return r.quote("%q", text) }

func (r *Records) quote(format, text string) string {
	if r.secrets.HasPiece(r.Mask(text)) {
		return "(left out, because it may show a part of a secret)"
	}
	return fmt.Sprintf(format, r.Mask(text))
}

// Name returns an action as it would be written on the command line, shortened as by Quote.
func (r *Records) Name(a action.Action) string {
	return action.New(a.Name, r.Mask(string(a.Text))).String()
}

// Notice traces a notice and shows it.
func (r *Records) Notice(message string) { r.say(r.messages.Notice, message) }

// Warn traces a warning and shows it.
func (r *Records) Warn(message string) { r.say(r.messages.Warn, message) }

func (r *Records) say(show func(string), message string) {
	r.trace.Notice(message)
	if show != nil {
		show(r.Mask(message))
	}
}

// Resize records a change of size that no step has made.
func (r *Records) Resize(size screen.Size) error { return r.recorder.Resize(size) }

// Warning says that the recording holds a secret that could not be masked, or is "".
func (r *Records) Warning() string { return r.recorder.Warning() }

// Close ends the recording, and ends the trace with the result of the run, as Exit takes it.
// It returns err with its secrets masked, or else a failure to write either file.
func (r *Records) Close(status int, why trace.Why, err error) error {
	err = r.masked(r.firstFailure(err, cmp.Or(r.recorder.Close(), r.echo.Flush())))
	if warning := r.Warning(); warning != "" {
		r.Warn(warning)
	}
	var failure *trace.Failure
	if status = statusOf(status, err); isFailure(err) {
		failure = &trace.Failure{Error: err.Error()}
	}
	if signal, ok := errors.AsType[*cli.ExitError](err); ok && signal.Err == nil && failure != nil {
		failure.Error = "a signal ended the run"
	}
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		failure.Program = unfinished.Program
		failure.Screen = unfinished.Screen
	}
	return r.firstFailure(err, r.trace.End(status, why, failure))
}

// firstFailure returns the error of the run if that is a failure, and else the error of a file. It warns of one that it does not return.
func (r *Records) firstFailure(runErr, fileErr error) error {
	if !isFailure(runErr) {
		return cmp.Or(fileErr, runErr)
	}
	if fileErr != nil && fileErr.Error() != runErr.Error() && r.messages.Warn != nil {
		r.messages.Warn(fileErr.Error())
	}
	return runErr
}

// A reworded error has another message than its cause.
type reworded struct {
	message string
	cause   error
}

func (e *reworded) Error() string { return e.message }
func (e *reworded) Unwrap() error { return e.cause }

func (r *Records) masked(err error) error {
	if err == nil || r.secrets.Empty() {
		return err
	}
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		unfinished.Message, unfinished.Diff = r.Mask(unfinished.Message), r.Mask(unfinished.Diff)
	}
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		return &cli.ExitError{Status: exit.Status, Err: r.masked(exit.Err)}
	}
	return &reworded{message: r.Mask(err.Error()), cause: err}
}
