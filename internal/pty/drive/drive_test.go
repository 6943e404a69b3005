package drive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/vt/screen"
)

const password = `Zq81"xLmP0aa7` // the quote makes its quoted form differ

// An outcome is everything that a run has produced.
type outcome struct {
	err              error
	status           int
	output, messages string
	trace, recording string
}

// run takes a plan, given as pairs of a flag's name and its text, through every part of a run of sh.
func run(t *testing.T, script string, flags ...string) outcome {
	t.Helper()
	t.Setenv("PASSWORD", password)
	var plan action.Plan
	for i := 0; i < len(flags); i += 2 {
		if err := plan.Add(flags[i], flags[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	var output, messages strings.Builder
	show := func(message string) { fmt.Fprintln(&messages, message) }
	size := screen.Size{Rows: 10, Cols: 60}
	paths := Paths{Recording: filepath.Join(t.TempDir(), "cast"), Trace: filepath.Join(t.TempDir(), "trace")}
	records, err := OpenRecords(paths, size, Messages{Notice: show, Warn: show})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, ErrTimeout)
	defer cancel()
	spec := child.Spec{Args: []string{"sh", "-c", script}, Size: size}
	driver, err := Start(ctx, Options{Options: session.Options{Spec: spec, Output: &output}, Rules: plan.Rules, Records: records})
	if err != nil {
		t.Fatal(err)
	}
	limited, stop := driver.UntilRuleFails(ctx)
	defer stop()
	err = driver.End(ctx, driver.Sequence(Style{}).Take(limited, plan.Steps), Ending{})
	err = records.Close(0, trace.Why{}, err)
	return outcome{
		err: err, status: statusOf(0, err), output: output.String(), messages: messages.String(),
		trace: read(t, paths.Trace), recording: read(t, paths.Recording),
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	if strings.Contains(text, "xLmP0aa7") {
		t.Errorf("the secret is in %s: %s", where, text)
	}
}

func TestAFailureShowsNoSecretAnywhere(t *testing.T) {
	const showsPassword = `stty -echo; printf 'Password: '; read -r p; echo "got $p"`
	got := run(t, showsPassword, "wait", "Password:", "send-env", "PASSWORD", "key", "Enter", "wait", "got "+password, "wait", password+" again")
	unfinished, ok := errors.AsType[*Unfinished](got.err)
	if !ok || !strings.Contains(got.output, password) {
		t.Fatalf("got %v, with the output %q", got.err, got.output)
	}
	wantNoSecret(t, "the message", got.err.Error())
	wantNoSecret(t, "the screen", strings.Join(unfinished.Screen, "\n"))
	wantNoSecret(t, "the trace", got.trace)
	wantNoSecret(t, "the recording", got.recording)
}

func TestRecordsMaskEachMessage(t *testing.T) {
	var shown []string
	show := func(message string) { shown = append(shown, message) }
	path := filepath.Join(t.TempDir(), "trace")
	records, err := OpenRecords(Paths{Trace: path}, screen.Size{Rows: 1, Cols: 1}, Messages{Notice: show, Warn: show})
	if err != nil {
		t.Fatal(err)
	}
	if err := records.AddSecrets([]action.Action{{Name: "send-env", Value: []byte(password)}}); err != nil {
		t.Fatal(err)
	}
	records.Notice("plain " + password)
	records.Warn(fmt.Sprintf("quoted %q", password))
	cutShort := strings.Repeat("x", 50) + password
	shown = append(shown, records.Quote(cutShort), records.Name(action.New("wait", cutShort)))
	err = records.Close(0, trace.Why{}, &cli.ExitError{Status: 3, Err: errors.New("failed at " + password)})
	if statusOf(0, err) != 3 {
		t.Errorf("the status of %v is lost", err)
	}
	for _, text := range append(shown, err.Error(), read(t, path)) {
		if strings.Contains(text, "Zq81") {
			t.Errorf("the secret is in %s", text)
		}
	}
}

func TestTheStatusOfARun(t *testing.T) {
	for _, c := range []struct {
		name, script string
		flags        []string
		status       int
		message      string
	}{
		{"the steps are met", "echo one; read -r a; echo two", []string{"wait", "one", "line", "", "wait", "two"}, 0, ""},
		{"the program ends first", "echo one", []string{"wait", "two"}, StatusUnmet, `before step 1 (--wait "two") matched`},
		{"a step times out", "sleep 60", []string{"step-timeout", "1ms", "wait", "two"}, StatusTimeout, "timed out after 1ms"},
		{"a fatal text", "echo error; sleep 60", []string{"fail-on", "error", "wait", "two"}, StatusUnmet, "appeared"},
		{"a fatal text that is erased", `printf 'error\r\033[Kfine\n'`, []string{"fail-on", "error", "wait-exit", ""}, StatusUnmet, "appeared"},
		{"a fatal text that is only echoed", "read -r a; echo ok", []string{"fail-on", "error", "line", "no error", "wait", "ok"}, 0, ""},
		{"an echo is not new text", "read -r a", []string{"line", "done", "expect", "done"}, StatusUnmet, "matched"},
		{"a guard is not met", "echo one; read -r a", []string{"if", "two", "line", "x"}, StatusUnmet, "was not sent"},
		{
			"text goes with a crash", `echo busy; read -r a; printf '\033[H\033[2J'; kill -SEGV $$`,
			[]string{"wait", "busy", "line", "", "wait-exit", "", "wait-gone", "busy"}, 139, "has crashed",
		},
		{
			"text is overwritten", `printf 'busy'; stty -echo; read -r a; printf '\rdone'; read -r a`,
			[]string{"wait", "busy", "line", "", "wait-gone", "busy", "if", "done", "line", ""}, 0, "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := run(t, c.script, c.flags...)
			if got.status != c.status || c.message != "" && !strings.Contains(got.err.Error(), c.message) {
				t.Errorf("got status %d and %v", got.status, got.err)
			}
		})
	}
}

func TestARuleIgnoresTheEchoOfItsOwnAnswer(t *testing.T) {
	const script = `printf 'Again? '; read -r a; echo "first=${#a}"; read -r a; echo "second=$a."`
	got := run(t, script, "on", "Again?", "do", "line Again? yes", "wait", "first=10", "line", "step", "wait", "second=step.")
	if got.err != nil {
		t.Errorf("got %v, with the output %q", got.err, got.output)
	}
}

func TestALongLineArrivesWholeInCanonicalMode(t *testing.T) {
	line := strings.Repeat("x", 3*child.MaxLine)
	got := run(t, `stty -echo; echo ready; read -r a; echo "length ${#a}."`, "wait", "ready", "line", line, "wait", "length")
	if want := fmt.Sprintf("length %d.", len(line)); !strings.Contains(got.output, want) {
		t.Errorf("got %v, with the output %q", got.err, got.output)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestEndReportsAFailedWriteAndNotItsEffect(t *testing.T) {
	spec := child.Spec{Args: []string{"sh", "-c", "echo one; sleep 60"}, Size: screen.Size{Rows: 5, Cols: 20}}
	driver, err := Start(t.Context(), Options{Options: session.Options{Spec: spec, Output: fullDisk{}}})
	if err != nil {
		t.Fatal(err)
	}
	<-driver.Terminal.Ended()
	if err := driver.End(t.Context(), live.ErrEnded, Ending{}); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
	if child.Alive(driver.Terminal.Program().Tree().Leader) {
		t.Error("the program is still running")
	}
}
