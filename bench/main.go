// Command bench times the tools beside their peers, as whole processes, and
// prints the table of docs/performance.md. Run it with make bench.
//
// It fails if a peer is missing or disagrees. A row that falls short of what
// the project aims for is named on stderr, and is no failure, because times swing.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	only      = flag.String("only", "", "run the rows that this regular expression matches")
	megabytes = flag.Int("mb", 20, "the size of each workload")
)

// A bench is one run. The first failure is kept, and makes the rest do nothing.
type bench struct {
	only       *regexp.Regexp
	root       string // of the project
	shortfalls []string
	err        error
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	peers, err := installPeers(root)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	b := &bench{only: wanted, root: root}
	path := []string{root + "/bin", root + "/bin/bench", peers, os.Getenv("PATH")}
	b.fail(os.Setenv("PATH", strings.Join(path, ":")))
	b.fail(os.Setenv("PTYCTL_DIR", dir+"/sessions"))
	b.fail(os.Setenv("HOME", dir+"/none")) // so that Python neither reads nor adds to a history
	b.fail(os.Chdir(dir))

	fmt.Println("| work | ours | against | ratio |\n|---|---|---|---|")
	b.rendering()
	b.snapshots()
	b.stripping()
	b.capturing()
	b.piping()
	b.typing()
	b.starting()
	b.sessions()
	b.scaling()
	for _, shortfall := range b.shortfalls {
		fmt.Fprintln(os.Stderr, "bench:", shortfall)
	}
	return b.err
}

// installPeers returns the folder that has their commands.
func installPeers(root string) (string, error) {
	setup := exec.Command("bash", filepath.Join(root, "bench/peers/setup.sh"))
	setup.Stderr = os.Stderr
	folder, err := setup.Output()
	if err != nil {
		return "", fmt.Errorf("cannot set up the peers (%w); see bench/peers/README.md", err)
	}
	return strings.TrimSpace(string(folder)), nil
}

func (b *bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *bench) wants(work string) bool { return b.err == nil && b.only.MatchString(work) }

// A row is one line of the table.
type row struct {
	work, ours, against, ratio string

	aim    string
	aimMet bool
}

func (b *bench) print(r row) {
	if b.err != nil {
		return
	}
	fmt.Printf("| %s | %s | %s | %s |\n", r.work, r.ours, r.against, r.ratio)
	if !r.aimMet {
		b.shortfalls = append(b.shortfalls, r.work+": the aim is "+r.aim)
	}
}
