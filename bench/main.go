// Command bench times the tools beside their peers, as whole processes, and
// prints the table of docs/performance.md. Run it with make bench.
//
// It fails if a peer is missing or disagrees. A missed target is only marked.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

var (
	only      = flag.String("only", "", "run the rows that this regular expression matches")
	megabytes = flag.Int("mb", 20, "the size of each workload")
)

// A bench is one run. The first failure is kept, and makes the rest do nothing.
type bench struct {
	only      *regexp.Regexp
	workloads string // the script that writes them
	home      string // the user's own, which has Go's caches
	err       error
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{home: os.Getenv("HOME")}
	if b.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	peers := filepath.Join(root, "../shared/peers")
	b.workloads = peers + "/workloads.py"
	out, err := exec.Command("bash", peers+"/setup.sh").CombinedOutput()
	installed := regexp.MustCompile(`peers are in (.*)\n$`).FindSubmatch(out)
	if installed == nil {
		return fmt.Errorf("cannot set up the peers from ../shared/peers (%w): %s", err, out)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b.fail(os.Setenv("PATH", fmt.Sprintf("%s/bin:%[1]s/bin/bench:%s:%s", root, installed[1], os.Getenv("PATH"))))
	b.fail(os.Setenv("PTYCTL_DIR", dir+"/sessions"))
	b.fail(os.Setenv("HOME", dir+"/none")) // so that Python neither reads nor adds to a history
	b.fail(os.Chdir(dir))

	fmt.Println("| work | ours | against | ratio | target |\n|---|---|---|---|---|")
	b.rendering()
	b.snapshots(root)
	b.stripping()
	b.capturing()
	b.starting()
	b.sessions()
	b.scaling(root + "/testdata/claude/corpus/2.1.358-inline-markup/raw.bin")
	return b.err
}

func (b *bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *bench) wants(work string) bool { return b.err == nil && b.only.MatchString(work) }

func (b *bench) row(work, ours, against, ratio, target string, met bool) {
	if !met {
		target += " (**missed**)"
	}
	if b.err == nil {
		fmt.Printf("| %s | %s | %s | %s | %s |\n", work, ours, against, ratio, target)
	}
}
