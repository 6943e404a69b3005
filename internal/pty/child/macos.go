//go:build darwin || macmodel

package child

import (
	"fmt"
	"os"
	"syscall"
)

// This file is the logic for macOS. Its system calls are in os_darwin.go, or in macmodel_linux.go for tests on Linux.

const (
	// MaxLine is the longest line that canonical mode accepts without truncation.
	MaxLine = 1000

	revokesAtExit = true // macOS revokes the terminal when the session leader exits

	echoesEOF = true // as ^D and two backspaces

	// keepsEOFQueued means that a read which fills its buffer leaves the following EOF character in the queue,
	// so the next read returns end of file.
	keepsEOFQueued = true

	endsWithOwner = false // only the terminal's hang-up tells a program that its owner was killed
)

func sessionLeader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// Orphans are reparented to launchd, so this process's children do not show what is left of the tree.
func becomeSubreaper() bool              { return false }
func presentChildren() []identity        { return nil }
func hasChildren() bool                  { return true }
func (Tree) unlistedChildren() []process { return nil }

func explainNoTable(err error) error {
	return fmt.Errorf("the system does not list its processes (%w); if this is a sandbox, run this command outside it", err)
}

// macOS does not expose what a thread is blocked on, except to a debugger.
func beingRead(int) bool                       { return false }
func (*sampler) waitsAsBefore() (sample, bool) { return sample{}, false }
func (*sampler) wait(sample) wait              { return wait{terminal: Unsure} }

// A sampler samples the processes that its tracker knows.
type sampler struct{ tracker }

func newSampler(tree Tree, _ *os.File) *sampler { return &sampler{newTracker(tree)} }

func (*sampler) close() {}

// family returns the tree's live processes, parents first.
func (s *sampler) family() (family []sample, ok bool) {
	for _, p := range s.scan() {
		cpu, running, readable := taskInfo(p.pid)
		_, alive := p.current()
		family = append(family, sample{
			process: p,
			cpu:     cpu,
			busy:    running > 0 || !alive, // a process that has exited since the scan must have run
			hidden:  !readable && alive,
		})
	}
	return family, true
}
