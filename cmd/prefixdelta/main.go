// Command prefixdelta writes what each of a series of texts adds.
package main

import (
	"cmp"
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
	Files  []string `arg:"" optional:"" name:"file" help:"One file of NUL-terminated texts (default: stdin), or two files to compare."`
}

const examples = `
  ptycap -z -- make | vtrender -z | prefixdelta
  printf 'one\0one two\0' | prefixdelta
  prefixdelta before.txt after.txt
`

var warnings = map[delta.Doubt]string{
	delta.Gap:       "a text has too little in common with the previous text, so lines may be missing; " + delta.Advice,
	delta.Ambiguous: "two texts overlap in repeated lines, so the size of the overlap is unknown and lines may be missing; " + delta.Advice,
	delta.Repeated: "a text changed in lines that were already written, so lines may be repeated or missing; " +
		"for a program that redraws, use `ptycap -- CMD | vtrender --follow`",
}

var fileWarnings = map[delta.Doubt]string{
	delta.Gap:       "the files have too little in common, so lines may be missing between them",
	delta.Ambiguous: "the files overlap in repeated lines, so the size of the overlap is unknown and lines may be missing",
	delta.Repeated:  "the second file changes lines of the first, so the output repeats lines that are in both",
}

func main() {
	os.Exit(cli.Main(cli.Tool{
		Name:     "prefixdelta",
		Summary:  "Read a series of texts, and write only what each text adds to the previous text.",
		Examples: examples,
	}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	cli.LimitHeap()
	switch len(o.Files) {
	case 0, 1:
		return env.EachInput(o.Files, func(in cli.Input) error {
			if o.Strict {
				return o.followStrictly(env, textenc.Decode(in))
			}
			return o.follow(env, textenc.Decode(in))
		})
	case 2:
		return o.compare(env)
	}
	return cli.Usagef("expected one file of texts or two files to compare, not %d files", len(o.Files))
}

func (o *options) followStrictly(env *cli.Env, in io.Reader) error {
	prev := ""
	return cli.EachRecord(in, func(record []byte) error {
		text := string(record)
		added := delta.After(prev, text)
		prev = text
		return o.write(env, added)
	})
}

func (o *options) follow(env *cli.Env, in io.Reader) error {
	var stream delta.Stream
	warned := map[delta.Doubt]bool{}
	err := cli.EachRecord(in, func(record []byte) error {
		added, doubt := stream.Next(string(record))
		if doubt != delta.None && !warned[doubt] {
			env.Warn(warnings[doubt])
			warned[doubt] = true
		}
		return o.write(env, added)
	})
	writeErr := o.write(env, stream.Held()) // also if the input has failed
	return cmp.Or(err, writeErr)
}

func (o *options) compare(env *cli.Env) error {
	var texts []string
	err := env.EachInput(o.Files, func(in cli.Input) error {
		text, err := io.ReadAll(io.LimitReader(textenc.Decode(in), cli.MaxRecord+1))
		texts = append(texts, string(text))
		if len(text) > cli.MaxRecord {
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
	added, doubt := delta.Between(texts[0], texts[1])
	if doubt != delta.None {
		env.Warn(fileWarnings[doubt])
	}
	return o.write(env, added)
}

// write leaves out an empty delta, except as a record of --strict, which has one for each text.
func (o *options) write(env *cli.Env, added string) error {
	if o.Null && (o.Strict || added != "") {
		added += "\x00"
	}
	if added == "" {
		return nil
	}
	_, err := io.WriteString(env.Stdout, added)
	return err
}
