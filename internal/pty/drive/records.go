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

// Records handles everything that is reported about a run: the recording, the trace, notices and the final
// error. All of these leave the process through Records, which masks the run's secrets in them. Records may
// outlive a program that is restarted. The zero value writes nothing.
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
	// Notice receives informational messages.
	Notice func(message string)
	// Warn receives warnings, which the user must not miss.
	Warn func(message string)
}

// OpenRecords creates the recording and the trace. The caller must call Close.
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

// AddSecrets registers the secrets that the steps will type, so that they are masked even before they are
// typed. A piece of a secret cannot be masked, so the recording is also made private.
func (r *Records) AddSecrets(steps []action.Action) (err error) {
	for _, step := range steps {
		if step.Has(action.Secret) {
			r.secrets.Add(step.Secret())
			err = cmp.Or(err, r.recorder.MakePrivate())
		}
	}
	return err
}

// Mask replaces each secret in a message with asterisks. It is for messages that are not written through Records.
func (r *Records) Mask(message string) string { return r.secrets.Message(message) }

// MaskedWriter returns a writer that masks the secrets in a program's output.
func (r *Records) MaskedWriter(out io.Writer) *secret.Writer {
	return secret.NewWriter(out, &r.secrets)
}

// Quote returns the start of a text in quotes. It masks first, because a truncated secret cannot be masked later.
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

// Resize records a change of the screen's size.
func (r *Records) Resize(size screen.Size) error { return r.recorder.Resize(size) }

// Warning returns a warning if the recording may hold a secret that could not be masked, and otherwise "".
func (r *Records) Warning() string { return r.recorder.Warning() }

// Close ends the recording, and writes the run's result to the trace. status and err are as for Exit. Close
// returns err with its secrets masked if err is a failure, and otherwise any error in writing either file.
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

// firstFailure returns runErr if that is a failure, and reports a different fileErr as a warning. Otherwise it prefers fileErr.
func (r *Records) firstFailure(runErr, fileErr error) error {
	if !isFailure(runErr) {
		return cmp.Or(fileErr, runErr)
	}
	if fileErr != nil && fileErr.Error() != runErr.Error() && r.messages.Warn != nil {
		r.messages.Warn(fileErr.Error())
	}
	return runErr
}

// A reworded error replaces the message of its cause.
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
