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
	name   string
	run    func(out io.Writer) // out is nil when the run is timed
	before func()              // prepares, off the clock
	after  func()              // tidies up, off the clock

	// lap, if set, returns the part of the last run that counts.
	lap func() time.Duration
}

func (r runner) prepare() {
	if r.before != nil {
		r.before()
	}
}

func (r runner) tidy() {
	if r.after != nil {
		r.after()
	}
}

func (r runner) output() string {
	var out bytes.Buffer
	r.prepare()
	r.run(&out)
	r.tidy()
	return out.String()
}

func (r runner) time() time.Duration {
	r.prepare()
	defer r.tidy()
	start := time.Now()
	r.run(nil)
	if r.lap != nil {
		return r.lap()
	}
	return time.Since(start)
}

// medians takes turns between the runners, so that all meet the same machine.
func (b *bench) medians(rounds int, runners ...runner) []time.Duration {
	times := make([][]time.Duration, len(runners))
	for range rounds {
		for i, r := range runners {
			var took time.Duration
			if b.err == nil {
				took = r.time()
			}
			times[i] = append(times[i], took)
		}
	}
	medians := make([]time.Duration, len(runners))
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i]))[rounds/2]
	}
	return medians
}

// A race sets us against the fastest of some peers, and against the base build.
type race struct {
	work        string
	workload    string // that the runners read, if any
	rounds      int
	target      float64 // the most that our time may be, over the peer's, or 0 for no limit
	withoutBase bool    // the base build cannot do this work
	agree       func(ours, theirs string) bool
	ours        runner
	peers       []runner
}

func (b *bench) race(r race) {
	if r.workload != "" {
		r.work += ", " + r.workload
	}
	// Some rows differ only in their peers.
	repeated := *noPeers && b.printed[r.work]
	if repeated || !b.wants(r.work) {
		return
	}
	if r.workload != "" {
		b.workload(r.workload)
	}
	if *noPeers {
		r.peers = nil
	}
	others := slices.Clone(r.peers)
	withBase := b.base != nil && !r.withoutBase
	if withBase {
		others = append(others, b.onBase(r.ours))
	}
	ours := r.ours.output()
	for _, other := range others {
		if theirs := other.output(); !r.agree(ours, theirs) {
			b.fail(fmt.Errorf("%s: we print %.200q, and %s prints %.200q", r.work, ours, other.name, theirs))
		}
	}
	times := b.medians(r.rounds, append(others, r.ours)...)
	own := times[len(others)]
	result := row{work: r.work, ours: millis(own)}
	if len(r.peers) > 0 {
		result.compareWithPeers(r, own, times[:len(r.peers)])
	}
	if withBase {
		result.compareWithBase(own, times[len(r.peers)])
	}
	b.print(result)
}

func (result *row) compareWithPeers(r race, own time.Duration, peers []time.Duration) {
	best := slices.Min(peers)
	result.against = r.peers[slices.Index(peers, best)].name + ", " + millis(best)
	overPeer := float64(own) / float64(best)
	result.ratio = fmt.Sprintf("%.2f×", overPeer)
	result.aim = fmt.Sprintf("at most %g×", r.target)
	result.aimMet = r.target == 0 || overPeer <= r.target
}

func (result *row) compareWithBase(own, base time.Duration) {
	result.base = millis(base)
	result.overBase = fmt.Sprintf("%.2f×", float64(own)/float64(base))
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
