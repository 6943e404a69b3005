// Command stripansi removes escape sequences and control characters.
package main

import (
	"bufio"
	"errors"
	"io"
	"os"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/strip"
)

type options struct {
	Null   bool     `short:"z" help:"Read and write NUL-ended records."`
	CR     string   `name:"cr" enum:"keep,drop,overwrite" default:"keep" help:"Keep each carriage return, drop it, or overwrite the line with what follows it."`
	Spaces bool     `help:"Turn cursor moves into white space, so that words do not run together."`
	Regex  bool     `help:"Use the regular expression of acarl005/stripansi, faults included."`
	Files  []string `arg:"" optional:"" name:"file" help:"Files to strip. Default: stdin."`
}

const examples = `
  make 2>&1 | stripansi > build.log
  stripansi --cr overwrite download.log     # the last state of each progress line
  ptycap -- top -n 1 | stripansi --spaces --cr drop
`

func main() {
	os.Exit(cli.Main(cli.Tool{Name: "stripansi", Summary: "Remove escape sequences and control characters.", Examples: examples}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	cr := map[string]strip.CR{"keep": strip.Keep, "drop": strip.Drop, "overwrite": strip.Overwrite}[o.CR]
	if o.Regex && (o.Spaces || cr != strip.Keep) {
		return cli.Usagef("--regex gives that library's exact output, so it cannot be used with --cr or --spaces")
	}
	opts := strip.Options{CR: cr, Spaces: o.Spaces, Records: o.Null}
	return env.EachInput(o.Files, func(in cli.Input) error {
		if o.Regex {
			return o.copy(strip.NewRegexWriter(env.Stdout, cli.MaxRecord), textenc.FromUTF16(in), env.Stdout)
		}
		filter := strip.NewWriter(env.Stdout, opts)
		err := o.copy(filter, textenc.FromUTF16(in), env.Stdout)
		for _, message := range filter.Warnings() {
			env.Warn(in.Name + ": " + message)
		}
		return err
	})
}

func (o *options) copy(filter strip.Filter, in *bufio.Reader, out io.Writer) error {
	buf, last := make([]byte, 64<<10), byte(0)
	for {
		n, readErr := in.Read(buf)
		if n > 0 {
			last = buf[n-1]
			if _, err := filter.Write(buf[:n]); err != nil {
				return err
			}
		}
		if readErr == nil {
			continue
		}
		err := filter.End()
		if err == nil && o.Null && last != 0 {
			_, err = out.Write([]byte{0})
		}
		if errors.Is(readErr, io.EOF) {
			return err
		}
		return readErr
	}
}
