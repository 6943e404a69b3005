package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// memoryShell has a FIFO named in, and the tools built without the race detector, which needs far more memory.
func memoryShell(t *testing.T) shell {
	t.Helper()
	if runtime.GOOS != "linux" {
		fixture.Skip(t, "it reads Linux's /proc")
	}
	skipOn(t, "qemu", "/proc shows the emulator's memory")
	skipOn(t, "gvisor", "its /proc has no peak of memory")
	sh := newShell(t)
	sh.run("mkfifo in")
	if err := build(sh.dir, false); err != nil {
		t.Fatal(err)
	}
	return sh
}

// Each input is larger than the limit on memory.
func TestMemoryIsBounded(t *testing.T) {
	t.Parallel()
	sh := memoryShell(t)
	const lines = `(yes $'\e[32ma line of a log\e[m, which goes on for a while' || true) | head -n 1500000`
	const endless = `printf '\e]2;'; head -c 100000000 /dev/zero | tr '\0' x; printf '\aend\n'`
	for _, c := range []struct {
		tool, input     string
		lines, megabyte int
	}{{"vtrender", lines, 1500000, 64}, {"stripansi", lines, 1500000, 16}, {"vtrender", endless, 1, 64}, {"stripansi", endless, 1, 16}} {
		out := sh.run(fmt.Sprintf(`./%s <in >out & { %s; grep VmHWM /proc/$!/status >&3; } 3>&1 >in; wait $!; wc -l <out`, c.tool, c.input))
		var kilobytes, lines int
		if _, err := fmt.Sscanf(strings.Join(strings.Fields(out), " "), "VmHWM: %d kB %d", &kilobytes, &lines); err != nil || kilobytes > c.megabyte*1000 || lines != c.lines {
			t.Errorf("%s | %s: %q", c.input, c.tool, out)
		}
	}
}

// Memory must follow the bytes of a record, and not the number of its lines.
func TestShortLinesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	sh := memoryShell(t)
	// The last record is larger than a pipe, so those before it have been dealt with when it has been written.
	const records = `for word in a b c d; do (yes $word || true) | head -c 4000000; printf '\0'; done`
	for _, tool := range []string{"prefixdelta", "claudeparse -z --follow"} {
		out := sh.run(fmt.Sprintf(`./%s <in &>/dev/null & { %s; grep VmHWM /proc/$!/status >&3; } 3>&1 >in; wait`, tool, records))
		var kilobytes int
		if _, err := fmt.Sscanf(strings.Join(strings.Fields(out), " "), "VmHWM: %d kB", &kilobytes); err != nil || kilobytes > 200000 {
			t.Errorf("%s: %q", tool, out)
		}
	}
}
