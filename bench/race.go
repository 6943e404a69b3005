package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"time"
)

// A runner is one way to do a piece of work.
type runner struct {
	name  string
	run   func(out io.Writer) // out is nil when the run is timed
	after func()              // tidies up, off the clock
}

func (r runner) tidy() {
	if r.after != nil {
		r.after()
	}
}

func (r runner) output() string {
	var out bytes.Buffer
	r.run(&out)
	r.tidy()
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
			times[i] = append(times[i], time.Since(start))
			r.tidy()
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
	work     string
	workload string // that the runners read, if any
	rounds   int
	aim      float64 // the least speed-up that is wanted, or 0 for none
	agree    func(ours, theirs string) bool
	ours     runner
	peers    []runner
}

func (b *bench) race(r race) {
	if r.workload != "" {
		r.work += ", " + r.workload
	}
	if !b.wants(r.work) {
		return
	}
	if r.workload != "" {
		b.workload(r.workload)
	}
	ours := r.ours.output()
	for _, peer := range r.peers {
		if theirs := peer.output(); !r.agree(ours, theirs) {
			b.fail(fmt.Errorf("%s: we print %.200q, and %s prints %.200q", r.work, ours, peer.name, theirs))
		}
	}
	times := b.medians(r.rounds, append(r.peers, r.ours)...)
	own := times[len(r.peers)]
	best := slices.Min(times[:len(r.peers)])
	speedUp := float64(best) / float64(own)
	b.print(row{
		work:    r.work,
		ours:    millis(own),
		against: r.peers[slices.Index(times, best)].name + ", " + millis(best),
		ratio:   fmt.Sprintf("%.2f×", speedUp),
		aim:     fmt.Sprintf("%.2g×", r.aim),
		aimMet:  speedUp >= r.aim,
	})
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
