// Command claudeparse turns Claude Code's screen into JSON.
package main

import (
	"bytes"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
)

type options struct {
	Format    string  `enum:"json,text,turns" default:"json" help:"The whole result (json), the answer alone (text), or the array of turns."`
	Partial   bool    `help:"Accept an answer that is truncated or unfinished."`
	Interim   bool    `help:"With text, also print what Claude says before its tool calls."`
	SessionID *string `placeholder:"ID" help:"Take the exact texts from the transcript of this session of Claude Code."`

	Null      bool `group:"Streaming" short:"z" help:"Read NUL-ended screens, write a record for each change, and exit when the turn has ended."`
	Turns     *int `group:"Streaming" placeholder:"N" help:"Exit when the Nth prompt has ended. Default: 1."`
	Follow    bool `group:"Streaming" help:"Exit only at the end of the input."`
	Last      bool `group:"Streaming" help:"Write only the last record, without a NUL."`
	Resumed   bool `group:"Streaming" help:"Do not count the turns that are on the screen at the start (claude --continue)."`
	Copy      bool `group:"Streaming" help:"Wait for the exact Markdown that --copy-steps fetches."`
	CopySteps bool `group:"Streaming" help:"Print a ptycap script that runs /copy after the answer, and exit."`

	File string `arg:"" optional:"" help:"The output of vtrender, in text or ansi format. Default: stdin."`
}

const examples = `
  ptycap -- claude 'What is six times seven?' | vtrender | claudeparse | jq -r .result
  ptycap -z -- claude 'Why?' | vtrender -z | claudeparse -z --format text | prefixdelta
  ptyctl capture | vtrender -z --format ansi | claudeparse --format turns
`

func main() {
	o := new(options)
	os.Exit(cli.Main(cli.Tool{
		Name: "claudeparse", Summary: "Turn Claude Code's screen into JSON.", Examples: examples,
		Streams: func(*kong.Context) bool { return o.Null },
	}, o))
}

func (o *options) Run(env *cli.Env) error {
	switch {
	case o.CopySteps:
		_, err := io.WriteString(env.Stdout, claude.CopySteps())
		return err
	case !o.Null && (o.Turns != nil || o.Follow || o.Last || o.Resumed || o.Copy):
		return cli.Usagef("--turns, --follow, --last, --resumed and --copy need -z")
	case o.SessionID != nil && !transcript.IsID(*o.SessionID):
		return cli.Usagef("--session-id %q is not a UUID; give the id that claude was given", *o.SessionID)
	case o.Turns != nil && (*o.Turns < 1 || o.Follow):
		return cli.Usagef("--turns must be 1 or more, and cannot be used with --follow")
	}
	var files []string
	if o.File != "" {
		files = []string{o.File}
	}
	return env.EachInput(files, func(in cli.Input) error {
		out := &output{env: env, opts: o.claudeOptions(), streaming: o.Null && !o.Last}
		out.printer = claude.Printer{Out: env.Stdout, Format: o.Format, Records: out.streaming}
		if o.SessionID != nil {
			out.sessionID = *o.SessionID
		}
		if o.Null {
			return o.follow(textenc.Decode(in), out)
		}
		var last []byte
		err := eachScreen(env, textenc.Decode(in), func(record []byte) error {
			if len(bytes.TrimSpace(record)) > 0 {
				last = append(last[:0], record...)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return out.finish(claude.Parse(last).Report(o.claudeOptions()))
	})
}

func (o *options) claudeOptions() claude.Options {
	return claude.Options{Partial: o.Partial, Interim: o.Interim}
}
