// Command vtrender prints the screen that terminal output draws.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/picture"
	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

type options struct {
	Rows       *int           `placeholder:"N" help:"Screen height. Default: the input's own, else 40."`
	Cols       *int           `placeholder:"N" help:"Screen width. Default: the input's own, else 120."`
	Null       bool           `short:"z" help:"Read NUL-ended snapshots, and write a NUL-ended record for each."`
	Screen     bool           `help:"Print the visible grid alone, without scrollback."`
	Join       bool           `help:"Join the rows of a soft-wrapped line."`
	Format     string         `enum:"text,ansi,json,svg,png" default:"text" help:"One of ${enum}."`
	Newline    string         `enum:"auto,tty,lf" default:"auto" help:"A bare LF only moves down (tty), also returns (lf), or is guessed (auto)."`
	At         *time.Duration `placeholder:"D" help:"Show this moment of an asciicast recording."`
	Scrollback int            `default:"10000" help:"Lines to hold above the screen. Older ones are written out."`
	Clipboard  bool           `help:"With ansi, repeat what the program last copied (OSC 52)."`
	Font       []string       `placeholder:"FILE" sep:"none" help:"With png, a font for the characters that Go Mono lacks."`
	Files      []string       `arg:"" optional:"" name:"file" help:"Files to render, each on its own screen. Default: stdin."`

	size  screen.Size // zero where the input decides
	fonts [][]byte
}

const examples = `
  ptycap -- htop | vtrender --screen
  vtrender build.log                        # a log without its progress bars
  vtrender --at 3s --format svg demo.cast > demo.svg
  ptycap -z -- make | vtrender -z | prefixdelta
`

func main() {
	os.Exit(cli.Main(cli.Tool{Name: "vtrender", Summary: "Print the screen that terminal output draws.", Examples: examples}, &options{}))
}

func (o *options) check() error {
	probe := screen.Size{Rows: 1, Cols: 1}
	if o.Rows != nil {
		o.size.Rows, probe.Rows = *o.Rows, *o.Rows
	}
	if o.Cols != nil {
		o.size.Cols, probe.Cols = *o.Cols, *o.Cols
	}
	switch err := probe.Check(); {
	case err != nil:
		return cli.Usagef("--%v", err)
	case o.Scrollback < 0 || o.At != nil && *o.At < 0:
		return cli.Usagef("--scrollback and --at cannot be negative")
	case o.Format == "png" && cli.IsTerminal(os.Stdout):
		return cli.Usagef("a PNG is not written to a terminal; redirect it to a file")
	case o.Format == "png" && o.Null:
		return cli.Usagef("a PNG holds NUL bytes, so it cannot be a -z record; without -z the last snapshot is drawn")
	case (o.Format == "png" || o.Format == "svg") && len(o.Files) > 1 && !o.Null:
		return cli.Usagef("a picture is made of one input, not %d", len(o.Files))
	}
	for _, name := range o.Font {
		font, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("--font %s: %w", name, cli.Cause(err))
		}
		o.fonts = append(o.fonts, font)
	}
	return nil
}

func (o *options) Run(env *cli.Env) error {
	if err := o.check(); err != nil {
		return err
	}
	out := bufio.NewWriterSize(env.Stdout, 64<<10)
	return env.EachInput(o.Files, func(in cli.Input) error {
		warn := func(message string) { env.Warn(in.Name + ": " + message) }
		if !o.Null {
			return o.render(textenc.Decode(in), out, warn)
		}
		return cli.EachRecord(textenc.Decode(in), func(record []byte) error {
			return o.render(bytes.NewReader(record), out, warn)
		})
	})
}

// render writes one document, with all that could be read.
func (o *options) render(in io.Reader, out *bufio.Writer, warn func(string)) error {
	encoder := render.New(out, render.Options{
		Format: o.Format, Join: o.Join, Clipboard: o.Clipboard,
		Picture: picture.Options{WholeGrid: o.Screen, Fonts: o.fonts, Warn: warn},
	})
	newline := map[string]term.Newline{"auto": term.NewlineAuto, "tty": term.NewlineTTY, "lf": term.NewlineLF}[o.Newline]
	opts := playback.Options{Terminal: term.Options{Size: o.size, Newline: newline}, At: o.At, Warn: warn}
	spilled := false
	if !o.Screen {
		opts.Terminal.Scrollback = o.Scrollback
		opts.Terminal.Evicted = func(line screen.Line) { encoder.Line(line); spilled = true }
	}
	terminal, err := playback.Play(whileWritable{in, out}, opts)
	if errors.Is(err, playback.ErrNoClock) {
		return cli.Usagef("%v", err)
	} else if terminal == nil {
		return err
	}
	shown := terminal.Screen()
	above := terminal.Scrollback()
	if shown.Alternate && spilled { // a log that has begun to come out must not stop half-way
		above = append(above, screen.TrimBlank(terminal.Primary())...)
	} else if shown.Alternate {
		above = nil
	}
	for _, line := range above {
		encoder.Line(line)
	}
	finishErr := encoder.Finish(shown)
	if o.Null {
		out.WriteByte(0)
	}
	if flushErr := out.Flush(); err == nil {
		return errors.Join(finishErr, flushErr)
	}
	return err
}

// whileWritable stops reading once the output has failed.
type whileWritable struct {
	in  io.Reader
	out *bufio.Writer
}

func (w whileWritable) Read(buf []byte) (int, error) {
	if _, err := w.out.Write(nil); err != nil {
		return 0, err
	}
	return w.in.Read(buf)
}
