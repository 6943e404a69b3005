// Command stripansi removes escape sequences and control characters.
package main

import (
	"os"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/strip"
)

type options struct {
	Null   bool     `short:"z" help:"Read and write NUL-terminated records."`
	CR     string   `name:"cr" enum:"keep,drop,overwrite" default:"keep" help:"Keep each carriage return, drop it, or overwrite the line with what follows it."`
	Spaces bool     `help:"Turn cursor moves into white space, so that words do not run together."`
	Regex  bool     `help:"Use the regular expression of acarl005/stripansi, which mishandles some sequences."`
	Files  []string `arg:"" optional:"" name:"file" help:"Files to strip. Default: stdin."`
}

const examples = `
  make 2>&1 | stripansi > build.log
  stripansi --cr overwrite download.log     # the last state of each progress line
  ptycap -- top -n 1 | stripansi --spaces --cr drop
`

var crModes = map[string]strip.CR{"keep": strip.Keep, "drop": strip.Drop, "overwrite": strip.Overwrite}

func main() {
	os.Exit(cli.Main(cli.Tool{
		Name:     "stripansi",
		Summary:  "Remove escape sequences and control characters.",
		Examples: examples,
	}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	opts := strip.Options{CR: crModes[o.CR], Spaces: o.Spaces, Records: o.Null}
	changesLayout := opts.Spaces || opts.CR != strip.Keep
	if o.Regex && changesLayout {
		return cli.Usagef("--regex reproduces the output of the acarl005/stripansi library, so it cannot be used with --cr or --spaces")
	}
	return env.EachInput(o.Files, func(in cli.Input) error {
		text := textenc.FromUTF16(in)
		if o.Regex {
			return strip.Copy(strip.NewRegexWriter(env.Stdout, cli.MaxRecord), text, o.Null)
		}
		filter := strip.NewWriter(env.Stdout, opts)
		err := strip.Copy(filter, text, o.Null)
		for _, message := range filter.Warnings() {
			env.Warn(in.Name + ": " + message)
		}
		return err
	})
}
