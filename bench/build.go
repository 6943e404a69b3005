package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// timedTools are the tools that a build must have.
var timedTools = []string{"claudeparse", "prefixdelta", "ptycap", "ptyctl", "stripansi", "vtrender"}

// A build is a folder of our tools. A runner names a tool, and gets that of the build in use.
type build struct {
	dir      string
	path     string // the PATH that finds its tools
	sessions string // its PTYCTL_DIR, so that it talks only to its own hosts
}

func (b *bench) findBuild(name, dir string) *build {
	dir, err := filepath.Abs(dir)
	b.fail(err)
	for _, tool := range timedTools {
		if !isProgram(filepath.Join(dir, tool)) {
			b.fail(fmt.Errorf("%s has no %s; name a folder like bin/", dir, tool))
		}
	}
	path := []string{dir, b.root + "/bin/bench", b.peers, os.Getenv("PATH")}
	return &build{
		dir:      dir,
		path:     strings.Join(path, ":"),
		sessions: filepath.Join(b.dir, "sessions-"+name),
	}
}

// macmodel returns the ptycap that has only the abilities that macOS has.
func (tools *build) macmodel() string { return filepath.Join(tools.dir, "macmodel/ptycap") }

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func (b *bench) use(tools *build) {
	b.inUse = tools
	b.fail(os.Setenv("PATH", tools.path))
	b.fail(os.Setenv("PTYCTL_DIR", tools.sessions))
}

func (b *bench) withEachBuild(do func()) {
	do()
	if b.base != nil {
		b.use(b.base)
		do()
		b.use(b.current)
	}
}

// onBase returns a runner that does the same as ours, with the base build.
func (b *bench) onBase(ours runner) runner {
	base := ours
	base.name = "the base build"
	base.before = func() {
		b.use(b.base)
		ours.prepare()
	}
	base.after = func() {
		ours.tidy()
		b.use(b.current)
	}
	return base
}
