// Command bench times the tools beside their peers, as whole processes, and
// prints the table of docs/performance.md. Run it with make bench.
//
// It fails if a peer is missing or disagrees. A row that falls short of what
// the project aims for is named on stderr, and is no failure, because times swing.
package main

import (
	"errors"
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
	baseDir   = flag.String("base", "", "also run our side with the earlier build in this folder")
	noPeers   = flag.Bool("no-peers", false, "compare with the earlier build alone")
)

// A bench is one run. The first failure is kept, and makes the rest do nothing.
type bench struct {
	only       *regexp.Regexp
	root       string // of the project
	dir        string // where the run keeps its files
	peers      string // the folder of the installed peers
	current    *build
	base       *build // nil without -base
	inUse      *build
	printed    map[string]bool // by the row's work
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
	if *noPeers && *baseDir == "" {
		return errors.New("without the peers there is nothing to compare with; give BASE=DIR too")
	}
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

	b := &bench{only: wanted, root: root, dir: dir, peers: peers, printed: map[string]bool{}}
	b.current = b.findBuild("ours", root+"/bin")
	if *baseDir != "" {
		b.base = b.findBuild("base", *baseDir)
	}
	if b.err != nil {
		return b.err
	}
	b.use(b.current)
	b.fail(os.Setenv("HOME", dir+"/none")) // so that Python neither reads nor adds to a history
	b.fail(os.Chdir(dir))

	b.printHeader()
	b.rendering()
	b.snapshots()
	b.stripping()
	b.capturing()
	b.piping()
	b.typing()
	b.input()
	b.endings()
	b.commands()
	b.goldenScreens()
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
	base, overBase             string

	aim    string
	aimMet bool
}

// cells returns those of a row's cells that this run has columns for.
func (b *bench) cells(r row) []string {
	cells := []string{r.work, r.ours}
	if !*noPeers {
		cells = append(cells, r.against, r.ratio)
	}
	if b.base != nil {
		cells = append(cells, r.base, r.overBase)
	}
	return cells
}

func printCells(cells []string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func (b *bench) printHeader() {
	titles := b.cells(row{work: "work", ours: "ours", against: "against", ratio: "ratio", base: "base", overBase: "ours over base"})
	printCells(titles)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func (b *bench) print(r row) {
	if b.err != nil {
		return
	}
	printCells(b.cells(r))
	b.printed[r.work] = true
	if r.aim != "" && !r.aimMet {
		b.shortfalls = append(b.shortfalls, r.work+": the aim is "+r.aim)
	}
}
