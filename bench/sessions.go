package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func tmux(socket string, args ...string) []string {
	return append([]string{"tmux", "-f", os.DevNull, "-S", socket}, args...)
}

func newSession(socket, name string, program ...string) []string {
	return append(tmux(socket, "new-session", "-d", "-x", "120", "-y", "40", "-s", name), program...)
}

// sessions has each side run sed, which answers a line with <line>.
func (b *bench) sessions() {
	program := []string{"sed", "s/.*/<&>/"}
	ourRun := func(name string) []string { return append([]string{"ptyctl", "-s", name, "run", "--"}, program...) }
	b.exec("", nil, ourRun("main")...)
	b.exec("", nil, newSession("warm", "main", program...)...)
	defer b.exec("", nil, "ptyctl", "daemon", "stop")
	defer b.exec("", nil, tmux("warm", "kill-server")...)

	start := func(name string, begin func() []string, end func() []string) runner {
		return runner{name, func(out io.Writer) { b.exec("", out, begin()...) }, func() { b.exec("", nil, end()...) }}
	}
	fixed := func(args ...string) func() []string { return func() []string { return args } }
	ours, servers := start("", fixed(ourRun("new")...), fixed("ptyctl", "-s", "new", "kill")), 0
	b.race(race{"`ptyctl run`, the first session", 101, 1, unrelated, ours, []runner{start("tmux",
		func() []string { servers++; return newSession(fmt.Sprint("cold", servers), "new", program...) },
		func() []string { return tmux(fmt.Sprint("cold", servers), "kill-server") })}})
	b.race(race{"`ptyctl run`, a later session", 101, 1, unrelated, ours, []runner{start("tmux",
		fixed(newSession("warm", "new", program...)...), fixed(tmux("warm", "kill-session", "-t", "new")...))}})

	sameText := func(ours, theirs string) bool {
		return ours != "" && strings.TrimSpace(ours) == strings.TrimSpace(theirs)
	}
	look, sent := tmux("warm", "capture-pane", "-p", "-t", "main"), [2]int{}
	typeOurs := runner{run: func(out io.Writer) {
		sent[0]++
		b.exec("", out, "ptyctl", "-s", "main", "type", "--enter", strconv.Itoa(sent[0]), "--wait", fmt.Sprintf("<%d>", sent[0]))
	}}
	typeTheirs := runner{name: "tmux", run: func(out io.Writer) {
		sent[1]++
		b.exec("", nil, tmux("warm", "send-keys", "-t", "main", strconv.Itoa(sent[1]), "Enter")...)
		shown := ""
		for b.err == nil && !strings.Contains(shown, fmt.Sprintf("<%d>", sent[1])) {
			shown = b.output("", look...)
		}
		if out != nil {
			fmt.Fprint(out, shown)
		}
	}}
	b.medians(40, typeOurs, typeTheirs) // fills both screens
	b.race(race{"`ptyctl type --wait`", 301, 1, sameText, typeOurs, []runner{typeTheirs}})
	const rounds = 10
	doOurs := runner{run: func(out io.Writer) {
		args := []string{"ptyctl", "-s", "main", "do"}
		for range rounds {
			sent[0]++
			args = append(args, "--line", strconv.Itoa(sent[0]), "--wait", fmt.Sprintf("<%d>", sent[0]))
		}
		b.exec("", out, args...)
	}}
	doTheirs := runner{name: "tmux", run: func(out io.Writer) {
		for range rounds - 1 {
			typeTheirs.run(nil)
		}
		typeTheirs.run(out)
	}}
	b.race(race{"ten such rounds by one `ptyctl do`", 101, 2, sameText, doOurs, []runner{doTheirs}})
	b.race(race{"`ptyctl screenshot`", 501, 1, sameText, b.process("", "", "ptyctl", "-s", "main", "screenshot"), []runner{b.process("tmux", "", look...)}})
	b.idling()
}

// idling reads the host's memory and CPU time from Linux's /proc.
func (b *bench) idling() {
	const work, quiet, limit = "an idle `ptyctl` session", 5 * time.Second, 10
	if !b.wants(work) {
		return
	}
	var session struct {
		Host int `json:"host_pid"`
	}
	b.fail(json.Unmarshal([]byte(b.output("", "ptyctl", "--json", "sessions", "show", "main")), &session))
	number := func(file, label string) (n int64) {
		content, err := os.ReadFile(file)
		b.fail(err)
		_, after, _ := strings.Cut(string(content), label)
		_, err = fmt.Sscan(after, &n)
		b.fail(err)
		return n
	}
	cpuAfter := func(pause time.Duration) (cpu time.Duration) {
		time.Sleep(pause)
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", session.Host))
		for _, thread := range threads {
			cpu += time.Duration(number(thread, ""))
		}
		return cpu
	}
	before := cpuAfter(time.Second)
	used, resident := cpuAfter(quiet)-before, float64(number(fmt.Sprintf("/proc/%d/status", session.Host), "VmRSS:"))/1000
	b.row(work, fmt.Sprintf("%.1f MB; %s of CPU in %v", resident, millis(used), quiet), "", "", "10 MB; none", resident < limit && used < time.Millisecond)
}
