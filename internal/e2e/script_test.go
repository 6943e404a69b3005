package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/pty/child"
)

// TestScripts runs the transcripts. Beside testscript's own commands, they have:
//
//	exits STATUS PROGRAM ARG...  run a program, which must end with that status
//	pipe STATUS SCRIPT           the same for a line of bash, with pipefail
//	gone COUNT FILE              the file lists that many pids, and none is alive
//	list FOLDER                  print its names, as ls does where it works; in gVisor it may not
//	need PROGRAM...              skip the rest unless these are installed
//	can PROGRAM ARG...           skip the rest unless that succeeds
//	unless SYSTEM REASON         skip the rest on that system of scripts/test-on.sh
func TestScripts(t *testing.T) {
	fixture.Need(t, "bash")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			env.Values["t"] = env.T()
			env.Defer(func() { endSessions(env.WorkDir) })
			return nil
		},
		// [procfs] holds where the system shows what a process waits for, and which processes read a pipe.
		Condition: func(name string) (bool, error) {
			if name != "procfs" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return runtime.GOOS == "linux" && !strings.Contains(buildTags(), "macmodel"), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"pipe": func(ts *testscript.TestScript, neg bool, args []string) {
				exits(ts, neg, []string{args[0], "bash", "-eo", "pipefail", "-c", args[1]})
			},
			"gone": gone,
			"list": list,
			"can": func(ts *testscript.TestScript, _ bool, args []string) {
				if ts.Exec(args[0], args[1:]...) != nil {
					fixture.Skip(ts.Value("t").(testing.TB), "this user cannot "+strings.Join(args, " "))
				}
			},
			"unless": func(ts *testscript.TestScript, _ bool, args []string) {
				skipOn(ts.Value("t").(testing.TB), args[0], args[1])
			},
			"need": func(ts *testscript.TestScript, _ bool, args []string) {
				fixture.Need(ts.Value("t").(testing.TB), args...)
			},
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = failure.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the status is %d, not %s", status, args[0])
	}
}

func gone(ts *testscript.TestScript, _ bool, args []string) {
	pids := strings.Fields(ts.ReadFile(args[1]))
	if strconv.Itoa(len(pids)) != args[0] {
		ts.Fatalf("%s lists %d processes, not %s", args[1], len(pids), args[0])
	}
	for _, text := range pids {
		if pid, err := strconv.Atoi(text); err != nil || child.Alive(pid) {
			ts.Fatalf("process %s is alive", text)
		}
	}
}

func list(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	stdout := ts.Stdout() // also with no names, so that it replaces the last command's
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			fmt.Fprintln(stdout, entry.Name())
		}
	}
}
