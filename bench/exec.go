package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// executing times ptyctl exec beside tmux, and measures the memory of a host. It needs the server of sessions.
func (b *bench) executing() {
	const calls, work = 100, "100 calls of `ptyctl exec` in bash"
	if b.wants(work) {
		b.do(slices.Concat([]string{"ptyctl", "-s", "shell", "run", "--env", "HISTFILE=", "--"}, bash)...)
		b.do(append(tmux("warm", "new-session", "-d", "-x", "120", "-y", "40", "-s", "shell", "env", "HISTFILE="), bash...)...)
		var ourCount, theirCount int
		ours := runner{run: func(out io.Writer) {
			for range calls {
				ourCount++
				b.exec(noInput, out, "ptyctl", "-s", "shell", "exec", fmt.Sprintf(bashSum, ourCount))
			}
		}}
		theirs := runner{name: "tmux", run: func(out io.Writer) {
			for range calls {
				theirCount++
				answer := fmt.Sprintf("\n%dzz\n", theirCount+1)
				b.do(tmux("warm", "send-keys", "-t", "shell", fmt.Sprintf(bashSum, theirCount), "Enter")...)
				for b.err == nil && !strings.Contains(b.output(noInput, tmux("warm", "capture-pane", "-p", "-t", "shell")...), answer) {
					continue
				}
				if out != nil {
					fmt.Fprint(out, answer[1:])
				}
			}
		}}
		b.race(race{work: work, rounds: 7, target: 1, withoutBase: true, agree: equal, ours: ours, peers: []runner{theirs}})
	}
	b.execMemory()
}

func (b *bench) execMemory() {
	const mostMegabytes, work = 40, "`ptyctl exec` of one command with 1 GB of lines, the host"
	if !b.wants(work) {
		return
	}
	b.do(slices.Concat([]string{"ptyctl", "-s", "large", "run", "--env", "HISTFILE=", "--"}, bash)...)
	took := b.medians(1, b.ours(noInput, "ptyctl", "-s", "large", "exec", "-t", "30m", largeOutput))[0]
	var session struct {
		Host int `json:"host_pid"`
	}
	b.fail(json.Unmarshal([]byte(b.output(noInput, "ptyctl", "sessions", "show", "large", "--json")), &session))
	megabytes := float64(b.numberAfter("VmHWM:", "/proc/"+strconv.Itoa(session.Host)+"/status")) / 1000
	b.print(row{
		work:   work,
		ours:   fmt.Sprintf("%s, %.0f MB", millis(took), megabytes),
		aim:    fmt.Sprintf("under %d MB", mostMegabytes),
		aimMet: megabytes < mostMegabytes,
	})
}
