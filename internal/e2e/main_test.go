// Package e2e tests the built tools as a user runs them. It has nothing but
// tests: the transcripts in testdata/script, and what needs more than a transcript.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"terminal-capture/internal/fixture"
)

// binDir holds the tools. scripts/test-on.sh has built them already.
var binDir = os.Getenv("TEST_TOOLS_DIR")

// coverDir is where the tools leave their counts under make cover, or "".
var coverDir = os.Getenv("TEST_COVER_DIR")

// TestMain puts a stand-in for claude first on the PATH, so that no test can reach a real one.
func TestMain(m *testing.M) {
	testscript.Main(withTools{m}, map[string]func(){"puppet": puppet, "claude": replayClaude})
}

type withTools struct{ m *testing.M }

func (w withTools) Run() int {
	dir, err := os.MkdirTemp("", "e2e")
	if err == nil {
		defer os.RemoveAll(dir)
	}
	if err == nil && binDir == "" {
		binDir = filepath.Join(dir, "bin")
		err = build(binDir, racing())
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	// A log, because a race in a host or in the middle of a pipeline shows in no status.
	os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(dir, "race"))
	os.Setenv("PATH", binDir+":"+os.Getenv("PATH"))
	status := w.m.Run()
	races, _ := filepath.Glob(filepath.Join(dir, "race.*"))
	for _, file := range races {
		report, _ := os.ReadFile(file)
		fmt.Printf("%s", report)
		status = 1
	}
	return status
}

// skipOn skips the test on one of the systems of scripts/test-on.sh.
func skipOn(t testing.TB, system, reason string) {
	t.Helper()
	if os.Getenv("TEST_SYSTEM") == system {
		fixture.Skip(t, "not under "+system+": "+reason)
	}
}

func racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// buildTags returns those of this test, so that the tools get macmodel if it has.
func buildTags() string {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			return setting.Value
		}
	}
	return ""
}

func build(dir string, race bool) error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-tags="+buildTags(), "-o", dir+"/",
		fmt.Sprint("-race=", race), fmt.Sprint("-cover=", coverDir != ""), "./cmd/...")
	cmd.Dir = fixture.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the tools: %w\n%s", err, out)
	}
	return nil
}

// environment is all that a test's programs get, so that the user's own settings change nothing.
func environment(dir string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"GORACE=" + os.Getenv("GORACE"),
		"GOCOVERDIR=" + coverDir,
		"HOME=" + dir,
		"LANG=C.UTF-8",
		"PTYCTL_DIR=" + filepath.Join(dir, "sessions"),
		"CORPUS=" + filepath.Join(fixture.Root, "testdata/claude/corpus"),
	}
}

// endSessions leaves nothing running after a test that has failed half-way.
func endSessions(dir string) {
	cmd := exec.Command("ptyctl", "daemon", "stop")
	cmd.Env = environment(dir)
	_ = cmd.Run()
}

// A shell runs commands in a folder of its own.
type shell struct {
	t   *testing.T
	dir string
}

func newShell(t *testing.T) shell {
	t.Helper()
	fixture.Need(t, "bash")
	s := shell{t, t.TempDir()}
	t.Cleanup(func() { endSessions(s.dir) })
	return s
}

func (s shell) command(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = s.dir, environment(s.dir)
	return cmd
}

// run returns the stdout of a script that must succeed.
func (s shell) run(script string) string {
	s.t.Helper()
	out, err := s.command(script).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		s.t.Fatalf("%s\n%v\n%s%s", script, err, out, failure.Stderr)
	} else if err != nil {
		s.t.Fatal(err)
	}
	return string(out)
}
