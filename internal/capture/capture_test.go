package capture

import (
	"errors"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/vt/screen"
)

// capture runs a script of sh through a plan, given as pairs of a flag's name and its text. It returns the exit status.
func capture(t *testing.T, script string, flags ...string) (status int, output string) {
	t.Helper()
	var out strings.Builder
	opts := Options{Timeout: time.Minute, Output: &out}
	opts.Spec = child.Spec{Args: []string{"sh", "-c", script}, Size: screen.Size{Rows: 10, Cols: 60}}
	for i := 0; i < len(flags); i += 2 {
		if err := opts.Add(flags[i], flags[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	status, err := Run(t.Context(), opts)
	if unfinished, ok := errors.AsType[*drive.Unfinished](err); ok {
		return unfinished.Status, out.String()
	}
	if err != nil {
		t.Fatal(err)
	}
	return status, out.String()
}

func TestHowACaptureEnds(t *testing.T) {
	for _, c := range []struct {
		name, script string
		flags        []string
		status       int
		output       string
	}{
		{"the program's status is passed on", "echo one; exit 3", nil, 3, "one"},
		{"until ends a program that goes on", "echo one; sleep 60", []string{"until", "one"}, 0, "one"},
		{"until is never met", "echo one", []string{"until", "two"}, drive.StatusUnmet, "one"},
		{"a failed program's screen is stable too", "echo one; exit 3", []string{"until-stable", "30s"}, 3, "one"},
		{"a wait is never met", "echo one", []string{"wait", "two"}, drive.StatusUnmet, "one"},
		{"a checked status is a success", "exit 3", []string{"check-exit", "3"}, 0, ""},
		{"a status is not the checked one", "exit 4", []string{"check-exit", "3"}, drive.StatusUnmet, ""},
		{"a fatal text outweighs the status", "echo error", []string{"fail-on", "error"}, drive.StatusUnmet, "error"},
		{"a rule answers", `printf 'Name? '; read -r a; echo "hello $a"`, []string{"on", "Name?", "do", "line Ada"}, 0, "hello Ada"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if status, output := capture(t, c.script, c.flags...); status != c.status || !strings.Contains(output, c.output) {
				t.Errorf("got status %d, with the output %q", status, output)
			}
		})
	}
}
