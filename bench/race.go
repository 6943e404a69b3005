package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A runner is one way to do a piece of work.
type runner struct {
	name  string
	run   func(out io.Writer) // out is nil when the run is timed
	after func()              // tidies up, off the clock
}

// exec runs a program on a file, or on nothing.
func (b *bench) exec(input string, out io.Writer, args ...string) {
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	if cmd.Stdout = out; out != nil {
		cmd.Stderr = &stderr
	}
	if input != "" {
		file, err := os.Open(input)
		b.fail(err)
		defer file.Close()
		cmd.Stdin = file
	}
	if err := cmd.Run(); err != nil {
		b.fail(fmt.Errorf("%q: %w: %s", args, err, &stderr))
	}
}

func (b *bench) output(input string, args ...string) string {
	return outputOf(b.process("", input, args...))
}

func (b *bench) process(name, input string, args ...string) runner {
	return runner{name: name, run: func(out io.Writer) { b.exec(input, out, args...) }}
}

func outputOf(r runner) string {
	var out bytes.Buffer
	if r.run(&out); r.after != nil {
		r.after()
	}
	return out.String()
}

// medians takes turns between the runners, so that all meet the same machine.
func (b *bench) medians(rounds int, runners ...runner) []time.Duration {
	times := make([][]time.Duration, len(runners))
	for range rounds {
		for i, r := range runners {
			start := time.Now()
			if b.err == nil {
				r.run(nil)
			}
			if times[i] = append(times[i], time.Since(start)); r.after != nil {
				r.after()
			}
		}
	}
	medians := make([]time.Duration, len(runners))
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i]))[rounds/2]
	}
	return medians
}

// A race sets us against the fastest of some peers.
type race struct {
	work   string
	rounds int
	// target is the least speed-up that is wanted, or 0 for none.
	target float64
	agree  func(ours, theirs string) bool
	ours   runner
	peers  []runner
}

func (b *bench) race(r race) {
	if !b.wants(r.work) {
		return
	}
	ours := outputOf(r.ours)
	for _, peer := range r.peers {
		if theirs := outputOf(peer); !r.agree(ours, theirs) {
			b.fail(fmt.Errorf("%s: we print %.200q, and %s prints %.200q", r.work, ours, peer.name, theirs))
		}
	}
	times := b.medians(r.rounds, append(r.peers, r.ours)...)
	own, best := times[len(r.peers)], slices.Min(times[:len(r.peers)])
	speedUp, target := float64(best)/float64(own), ""
	if r.target > 0 {
		target = fmt.Sprintf("%.2g×", r.target)
	}
	b.row(r.work, millis(own), r.peers[slices.Index(times, best)].name+", "+millis(best), fmt.Sprintf("%.2f×", speedUp), target, speedUp >= r.target)
}

func millis(d time.Duration) string {
	if d < 20*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func equal(ours, theirs string) bool { return ours == theirs }

// unrelated is for a yardstick, which does other work.
func unrelated(string, string) bool { return true }
