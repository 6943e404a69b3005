// Command vtrender prints the screen that terminal output draws.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/document"
	"terminal-capture/internal/format/picture"
	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

type options struct {
	Rows       *int             `placeholder:"N" help:"Screen height. Default: the height that the input names, or 40."`
	Cols       *int             `placeholder:"N" help:"Screen width. Default: the width that the input names, or 120."`
	Null       bool             `short:"z" help:"Read NUL-terminated snapshots, and write a NUL-terminated record for each."`
	Screen     bool             `help:"Print only the visible screen, without scrollback."`
	Join       bool             `help:"Join the rows of a wrapped line. The lines of a log are not wrapped at all."`
	Follow     bool             `help:"Write each line as soon as it is finished."`
	Crop       *render.Crop     `placeholder:"ROW,COL,ROWS,COLS" help:"Print only this rectangle. Rows and columns are counted from 0."`
	Where      *screen.Selector `placeholder:"SELECTOR" help:"Print only these cells, such as reverse or fg=1,row=2-5, with one line for each row that has such cells."`
	Format     string           `enum:"text,marked,ansi,json,html,svg,png" default:"text" help:"One of ${enum}."`
	Newline    string           `enum:"auto,tty,lf" default:"auto" help:"What an LF without a CR does: tty moves down, lf also returns to column 0, and auto chooses from the input."`
	At         *time.Duration   `placeholder:"D" help:"Show the screen at this time in an asciicast or a ttyrec recording."`
	Scrollback int              `default:"10000" help:"The number of scrollback lines to keep in memory. Older lines are written immediately."`
	Clipboard  bool             `help:"With --format ansi, also write the text that the program last copied (OSC 52)."`
	Font       []string         `placeholder:"FILE" sep:"none" help:"With --format png, a font for characters that the built-in fonts lack."`
	Files      []string         `arg:"" optional:"" name:"file" help:"Files to render, each on its own screen. Default: stdin."`
}

const examples = `
  ptycap --until "Load average" -- htop | vtrender --screen
  vtrender build.log                        # a log without its progress bars
  tail -f build.log | vtrender --follow --join
  vtrender --at 3s --format svg demo.cast > demo.svg
  ptycap -z -- make | vtrender -z | prefixdelta
`

var newlineModes = map[string]term.Newline{"auto": term.NewlineAuto, "tty": term.NewlineTTY, "lf": term.NewlineLF}

func main() {
	os.Exit(cli.Main(cli.Tool{
		Name:     "vtrender",
		Summary:  "Print the screen that terminal output draws.",
		Examples: examples,
	}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	if err := o.check(); err != nil {
		return err
	}
	fonts, err := readFonts(o.Font)
	if err != nil {
		return err
	}
	opts := document.Options{
		Render: render.Options{
			Format:    o.Format,
			Join:      o.Join,
			Clipboard: o.Clipboard,
			Crop:      o.Crop,
			Where:     o.Where,
			Picture:   picture.Options{WholeGrid: o.Screen, Fonts: fonts},
		},
		Size:       o.sizeOr(0), // the input decides
		Newline:    newlineModes[o.Newline],
		At:         o.At,
		Scrollback: o.Scrollback,
		ScreenOnly: o.Screen,
		Records:    o.Null,
		Follow:     o.Follow,
	}
	out := bufio.NewWriterSize(env.Stdout, 64<<10)
	return cli.UntilSignal(func(ctx context.Context) error {
		return env.EachInput(o.Files, func(in cli.Input) error {
			if ctx.Err() != nil {
				return nil
			}
			opts.Warn = func(message string) { env.Warn(in.Name + ": " + message) }
			err := document.Write(ctx, out, in, opts)
			if errors.Is(err, playback.ErrNoClock) {
				return cli.Usagef("%v", err)
			}
			return err
		})
	})
}

// sizeOr returns --rows and --cols, with fallback for one that is not given.
func (o *options) sizeOr(fallback int) screen.Size {
	size := screen.Size{Rows: fallback, Cols: fallback}
	if o.Rows != nil {
		size.Rows = *o.Rows
	}
	if o.Cols != nil {
		size.Cols = *o.Cols
	}
	return size
}

// check refuses values that are out of range, and flags that do not go together.
func (o *options) check() error {
	if err := o.sizeOr(1).Check(); err != nil {
		return cli.Usagef("--%v", err)
	}
	isPicture := o.Format == "png" || o.Format == "svg"
	concatenates := len(o.Files) > 1 && !o.Null
	switch {
	case o.Scrollback < 0:
		return cli.Usagef("--scrollback cannot be negative")
	case o.Where != nil && o.Crop != nil:
		return cli.Usagef("--where cannot be used with --crop; add row=N-M and col=N-M to --where instead")
	case o.Follow && (o.Null || o.Screen):
		return cli.Usagef("--follow writes lines as they come, so it cannot be used with -z or --screen")
	case o.Follow && !slices.Contains([]string{"text", "marked", "ansi", "html"}, o.Format):
		return cli.Usagef("--follow needs the format text, marked, ansi or html, not %s", o.Format)
	case o.Format == "html" && concatenates:
		return cli.Usagef("--format html takes one input file, not %d", len(o.Files))
	case o.Format == "png" && cli.IsTerminal(os.Stdout):
		return cli.Usagef("a PNG is not written to a terminal; redirect it to a file")
	case o.Format == "png" && o.Null:
		return cli.Usagef("a PNG contains NUL bytes, so it cannot be written with -z; remove -z to draw the last snapshot")
	case isPicture && concatenates:
		return cli.Usagef("a picture takes one input file, not %d", len(o.Files))
	}
	return nil
}

func readFonts(names []string) ([][]byte, error) {
	var fonts [][]byte
	for _, name := range names {
		font, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("--font %s: %w", name, cli.Cause(err))
		}
		fonts = append(fonts, font)
	}
	return fonts, nil
}
