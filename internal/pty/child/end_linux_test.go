package child

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"terminal-capture/internal/fixture"
)

// wantOrphanEnded runs a program that leaves a process behind, by way of the command detach, and then ends.
func wantOrphanEnded(t *testing.T, name, detach string) {
	t.Helper()
	fixture.Need(t, strings.Fields(detach)[0])
	const orphan = `/bin/sh -c 'trap "" HUP; echo $$ is up >&3; exec /bin/sleep 600' 3>&1 >/dev/null 2>&1`
	r := start(t, "sh", "-c", detach+" "+orphan+" & read x")
	r.awaitText("is up")
	var pid int
	if _, err := fmt.Sscan(r.shown(), &pid); err != nil {
		t.Fatalf("%s: %v in %q", name, err, r.shown())
	}
	r.send("\n")
	r.await("the end", r.hasExited)
	if _, err := r.Stop(Grace{}); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	if Alive(pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		t.Errorf("%s: the orphan is alive", name)
	}
}
