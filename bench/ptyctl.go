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

// bracketing is sed's script in every session. It answers a line with <line>.
const bracketing = "s/.*/<&>/"

func tmux(socket string, args ...string) []string {
	return append([]string{"tmux", "-f", os.DevNull, "-S", socket}, args...)
}

func tmuxRun(socket, name string) []string {
	return tmux(socket, "new-session", "-d", "-x", "120", "-y", "40", "-s", name, "sed", bracketing)
}

func ptyctlRun(name string) []string {
	return []string{"ptyctl", "-s", name, "run", "--", "sed", bracketing}
}

// sessions keeps a session named main on each side, in tmux on the socket named warm.
func (b *bench) sessions() {
	b.withEachBuild(func() { b.do(ptyctlRun("main")...) })
	defer b.withEachBuild(func() { b.do("ptyctl", "daemon", "stop") })
	b.do(tmuxRun("warm", "main")...)
	defer b.do(tmux("warm", "kill-server")...)

	b.launching()
	b.acting()
	b.executing()
	b.idling()
}

func (b *bench) launching() {
	ours := b.ours(noInput, ptyctlRun("new")...)
	ours.after = func() { b.do("ptyctl", "-s", "new", "kill") }

	servers := 0
	socket := func() string { return fmt.Sprint("cold", servers) }
	newServer := runner{
		name: "tmux",
		run:  func(out io.Writer) { b.exec(noInput, out, tmuxRun(socket(), "new")...) },
		after: func() {
			b.do(tmux(socket(), "kill-server")...)
			servers++
		},
	}
	b.race(race{work: "`ptyctl run`, the first session", rounds: 101, target: 1, agree: unrelated, ours: ours, peers: []runner{newServer}})

	oldServer := b.process("tmux", noInput, tmuxRun("warm", "new")...)
	oldServer.after = func() { b.do(tmux("warm", "kill-session", "-t", "new")...) }
	b.race(race{work: "`ptyctl run`, a later session", rounds: 101, target: 1, agree: unrelated, ours: ours, peers: []runner{oldServer}})
}

// A counter gives each side the same lines to type, so that their screens agree.
type counter int

func (c *counter) next() (line, answer string) {
	*c++
	line = strconv.Itoa(int(*c))
	return line, "<" + line + ">"
}

func (b *bench) acting() {
	const steps = 10
	var theirLines counter
	ourLines := map[*build]*counter{}
	b.withEachBuild(func() { ourLines[b.inUse] = new(counter) })
	look := tmux("warm", "capture-pane", "-p", "-t", "main")

	typeOurs := runner{run: func(out io.Writer) {
		line, answer := ourLines[b.inUse].next()
		b.exec(noInput, out, "ptyctl", "-s", "main", "type", "--enter", line, "--wait", answer)
	}}
	typeTheirs := runner{name: "tmux", run: func(out io.Writer) {
		line, answer := theirLines.next()
		b.do(tmux("warm", "send-keys", "-t", "main", line, "Enter")...)
		shown := ""
		for b.err == nil && !strings.Contains(shown, answer) {
			shown = b.output(noInput, look...)
		}
		if out != nil {
			fmt.Fprint(out, shown)
		}
	}}
	doOurs := runner{run: func(out io.Writer) {
		args := []string{"ptyctl", "-s", "main", "do"}
		for range steps {
			line, answer := ourLines[b.inUse].next()
			args = append(args, "--line", line, "--wait", answer)
		}
		b.exec(noInput, out, args...)
	}}
	doTheirs := runner{name: "tmux", run: func(out io.Writer) {
		for range steps - 1 {
			typeTheirs.run(nil)
		}
		typeTheirs.run(out)
	}}

	// Every screen starts full.
	b.withEachBuild(func() { b.medians(40, typeOurs) })
	b.medians(40, typeTheirs)

	b.race(race{work: "`ptyctl type --wait`", rounds: 301, target: 1, agree: sameText, ours: typeOurs, peers: []runner{typeTheirs}})
	b.race(race{work: "ten such rounds by one `ptyctl do`", rounds: 101, target: 0.5, agree: sameText, ours: doOurs, peers: []runner{doTheirs}})
	b.race(race{
		work: "`ptyctl screenshot`", rounds: 501, target: 1,
		agree: sameText,
		ours:  b.ours(noInput, "ptyctl", "-s", "main", "screenshot"),
		peers: []runner{b.process("tmux", noInput, look...)},
	})
}

func sameText(ours, theirs string) bool {
	return ours != "" && strings.TrimSpace(ours) == strings.TrimSpace(theirs)
}

func (b *bench) idling() {
	const (
		work         = "an idle `ptyctl` session"
		maxMegabytes = 10
	)
	if !b.wants(work) {
		return
	}
	costs := map[*build]idleCost{}
	b.withEachBuild(func() { costs[b.inUse] = b.measureIdle() })
	ours := costs[b.current]
	b.print(row{
		work:   work,
		ours:   ours.String(),
		base:   costs[b.base].String(),
		aim:    "10 MB, and no CPU",
		aimMet: ours.megabytes < maxMegabytes && ours.cpu < time.Millisecond,
	})
}

// An idleCost is what a session's host uses in idlePeriod.
type idleCost struct {
	megabytes float64
	cpu       time.Duration
}

const idlePeriod = 5 * time.Second

func (c idleCost) String() string {
	return fmt.Sprintf("%.1f MB; %s of CPU in %v", c.megabytes, millis(c.cpu), idlePeriod)
}

// measureIdle reads the host's memory and CPU time from Linux's /proc.
func (b *bench) measureIdle() idleCost {
	const settle = time.Second
	var session struct {
		Host int `json:"host_pid"`
	}
	b.fail(json.Unmarshal([]byte(b.output(noInput, "ptyctl", "--json", "sessions", "show", "main")), &session))
	proc := fmt.Sprint("/proc/", session.Host)

	time.Sleep(settle)
	before := b.cpuTime(proc)
	time.Sleep(idlePeriod)
	return idleCost{
		cpu:       b.cpuTime(proc) - before,
		megabytes: float64(b.numberAfter("VmRSS:", proc+"/status")) / 1000,
	}
}

func (b *bench) cpuTime(proc string) (total time.Duration) {
	threads, _ := filepath.Glob(proc + "/task/*/schedstat")
	for _, thread := range threads {
		total += time.Duration(b.numberAfter("", thread))
	}
	return total
}

// numberAfter returns the number that follows a label in a file.
func (b *bench) numberAfter(label, file string) (number int64) {
	content, err := os.ReadFile(file)
	b.fail(err)
	_, after, _ := strings.Cut(string(content), label)
	_, err = fmt.Sscan(after, &number)
	b.fail(err)
	return number
}
