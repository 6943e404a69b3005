package repl

import (
	"errors"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// runShell gives commands to sh, and returns their output.
func runShell(t *testing.T, opts Options, commands string) (output string, err error) {
	t.Helper()
	var out strings.Builder
	opts.Spec = child.Spec{Args: []string{"sh"}, Env: []string{"PS1=$ ", "PS2=> ", "ENV=", "HOME=" + t.TempDir()}, Size: screen.Size{Rows: 10, Cols: 80}}
	opts.Input, opts.Output, opts.Timeout = strings.NewReader(commands), &out, time.Minute
	_, err = Run(t.Context(), opts)
	return out.String(), err
}

func TestAFailingStatusEndsTheRun(t *testing.T) {
	output, err := runShell(t, Options{Status: "echo $?"}, "echo one\n(exit 3)\necho two\n")
	if exit, ok := errors.AsType[*cli.ExitError](err); !ok || exit.Status != 3 || output != "one\n" {
		t.Errorf("got %v, with the output %q", err, output)
	}
}

func TestACommandWithNoSingleResultFails(t *testing.T) {
	for name, c := range map[string]struct{ commands, message string }{
		"input ends at a continuation prompt": {"if true; then\n", "continuation prompt"},
		"it uses the alternate screen":        {`printf '\033[?1049hmenu\033[?1049l'` + "\n", "screen"},
		"the program ends before a command":   {"exit 0\necho two\n", "could be sent"},
	} {
		t.Run(name, func(t *testing.T) {
			if output, err := runShell(t, Options{}, c.commands); err == nil || !strings.Contains(err.Error(), c.message) {
				t.Errorf("got %v, with the output %q", err, output)
			}
		})
	}
}
