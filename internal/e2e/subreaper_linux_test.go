//go:build !macmodel

package e2e

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/pty/child"
)

// daemon is a script that leaves a process with no parent, session or
// environment in common with it, which ignores SIGHUP. Only a subreaper finds it.
const daemon = `mkfifo up; (env -i "$(command -v puppet)" setsid stubborn pid:pid "say:up\n" hang >up &); read -r <up; echo ready; read -r`

func TestKillOfAHostThatCannotBeReached(t *testing.T) {
	skipOn(t, "gvisor", "it has no subreaper")
	skipOn(t, "qemu", "it has no subreaper")
	pid := newShell(t).run(`
		ptyctl -s a run -- bash -c '` + daemon + `' >/dev/null
		ptyctl wait ready >/dev/null
		rm sessions/a.sock
		ptyctl kill
		cat pid`)
	if child.Alive(must(strconv.Atoi(strings.TrimSpace(pid)))) {
		t.Errorf("process %s is alive", pid)
	}
}

func TestNothingIsLeftWithoutProc(t *testing.T) {
	skipOn(t, "gvisor", "it has no subreaper")
	skipOn(t, "qemu", "it has no subreaper")
	fixture.Need(t, "unshare")
	if exec.Command("unshare", "-m", "mount", "-t", "tmpfs", "none", "/proc").Run() != nil {
		fixture.Skip(t, "this user cannot hide /proc")
	}
	pid := newShell(t).run(`
		unshare -m sh -c 'mount -t tmpfs none /proc && exec "$@"' sh \
			ptycap --until ready -- bash -c '` + daemon + `' >/dev/null
		cat pid`)
	if child.Alive(must(strconv.Atoi(strings.TrimSpace(pid)))) {
		t.Errorf("process %s is alive", pid)
	}
}
