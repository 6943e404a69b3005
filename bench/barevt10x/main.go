// Command barevt10x prints the screen that vt10x alone makes of stdin.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/hinshun/vt10x"
)

const rows = 40

var (
	cols    = flag.Int("cols", 120, "the screen's width")
	records = flag.Bool("z", false, "each NUL-ended record is played on a new terminal")
)

func main() {
	flag.Parse()
	if !*records {
		fmt.Print(render(os.Stdin))
		return
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	for record := range bytes.SplitSeq(bytes.TrimSuffix(input, []byte{0}), []byte{0}) {
		fmt.Print(render(bytes.NewReader(record)), "\x00")
	}
}

func render(input io.Reader) string {
	vt := vt10x.New(vt10x.WithSize(*cols, rows))
	in := bufio.NewReaderSize(input, 64<<10)
	for vt.Parse(in) == nil {
	}
	var text strings.Builder
	for line := range strings.Lines(vt.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return strings.TrimRight(text.String(), "\n") + "\n"
}
