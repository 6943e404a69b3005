package cmdline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRestricted(t *testing.T) {
	const (
		noAuto  = `--settings {"disableAutoMode":"disable"}`
		noPlans = "--disallowedTools=EnterPlanMode"
	)
	reports := func(mode string) string { return `{"type":"system","permissionMode":"` + mode + `"}` }
	for _, c := range []struct{ name, args, printed, want string }{
		{"Claude Code resolves the mode", "--model x", reports("plan"), noAuto + " --model x"},
		{"auto mode by name", "--permission-mode auto", "", "--settings {} --permission-mode auto"},
		{"bypass on offer", "--permission-mode plan --allow-dangerously-skip-permissions", "", noAuto + " --permission-mode plan"},
		{"a resumed conversation", "-c", reports("plan"), noAuto + " --permission-mode plan -c"},
		{"auto mode in the settings", "-c", reports("auto"), noAuto + " --permission-mode default -c"},
		{"a named mode", "-c --permission-mode dontAsk", reports("plan"), noAuto + " -c --permission-mode dontAsk"},
		{"the caller's settings", "--settings s", reports("acceptEdits"), noPlans + " --permission-mode acceptEdits --settings s"},
		{"a forbidden mode", "--settings s --permission-mode bypassPermissions", reports("default"), noPlans + " --permission-mode default --settings s"},
		{"claude -p fails", "-c", "Error", "an error"},
		{"an old release", "-c", "error: unknown option '--bare'", noAuto + " -c"},
	} {
		claude := filepath.Join(t.TempDir(), "claude")
		if err := os.WriteFile(claude, []byte("#!/bin/sh\necho \"$PRINTED\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PRINTED", c.printed)
		args, err := Command{Executable: claude, Args: words(c.args)}.Restricted(t.Context())
		if err != nil {
			args = []string{"an error"}
		}
		if got := strings.Join(args, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
