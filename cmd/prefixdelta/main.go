// Command prefixdelta writes what each of a series of texts adds.
package main

import (
	"errors"
	"io"
	"os"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/delta"
	"terminal-capture/internal/format/textenc"
)

type options struct {
	Strict bool     `help:"Write exactly what follows the common prefix with the previous text."`
	Null   bool     `short:"z" help:"End each delta with NUL."`
	Files  []string `arg:"" optional:"" name:"file" help:"One file of NUL-ended texts (default: stdin), or two files to compare."`
}

const examples = `
  ptycap -z -- make | vtrender -z | prefixdelta
  printf 'one\0one two\0' | prefixdelta
  prefixdelta before.txt after.txt
`

const gapWarning = "a text has no line in common with the one before, so lines may be missing; raise ptycap --scrollback or lower --interval"

func main() {
	os.Exit(cli.Main(cli.Tool{Name: "prefixdelta", Summary: "Write what each of a series of texts adds.", Examples: examples}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	switch len(o.Files) {
	case 0, 1:
		return env.EachInput(o.Files, func(in cli.Input) error { return o.follow(env, in) })
	case 2:
		return o.compare(env)
	}
	return cli.Usagef("expected one file of texts or two files to compare, not %d files", len(o.Files))
}

func (o *options) follow(env *cli.Env, in io.Reader) error {
	var stream delta.Stream
	prev, warned := "", false
	err := cli.EachRecord(textenc.Decode(in), func(record []byte) error {
		text := string(record)
		if o.Strict {
			added := delta.After(prev, text)
			prev = text
			return o.write(env, added)
		}
		added, gap := stream.Next(text)
		if gap && !warned {
			env.Warn(gapWarning)
			warned = true
		}
		return o.write(env, added)
	})
	if !o.Strict {
		if writeErr := o.write(env, stream.Held()); err == nil {
			return writeErr
		}
	}
	return err
}

func (o *options) compare(env *cli.Env) error {
	var texts []string
	err := env.EachInput(o.Files, func(in cli.Input) error {
		text, err := io.ReadAll(io.LimitReader(textenc.Decode(in), cli.MaxRecord+1))
		if texts = append(texts, string(text)); len(text) > cli.MaxRecord {
			return errors.Join(err, cli.ErrRecordSize)
		}
		return err
	})
	if err != nil || env.Failed() {
		return err
	}
	if o.Strict {
		return o.write(env, delta.After(texts[0], texts[1]))
	}
	added, gap := delta.Between(texts[0], texts[1])
	if gap {
		env.Warn("the files have no line in common, so lines may be missing between them")
	}
	return o.write(env, added)
}

// write leaves out an empty delta, except as a record of --strict, which has one for each text.
func (o *options) write(env *cli.Env, added string) (err error) {
	if o.Null && (o.Strict || added != "") {
		added += "\x00"
	}
	if added != "" {
		_, err = io.WriteString(env.Stdout, added)
	}
	return err
}
