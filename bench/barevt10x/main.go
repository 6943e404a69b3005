// Command barevt10x prints the 40x120 screen that vt10x alone makes of stdin.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/hinshun/vt10x"
)

func main() {
	vt := vt10x.New(vt10x.WithSize(120, 40))
	for in := bufio.NewReaderSize(os.Stdin, 64<<10); vt.Parse(in) == nil; {
	}
	text := ""
	for line := range strings.Lines(vt.String()) {
		text += strings.TrimRight(line, " \n") + "\n"
	}
	fmt.Println(strings.TrimRight(text, "\n"))
}
