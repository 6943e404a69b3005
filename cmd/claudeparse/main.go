// Command claudeparse turns Claude Code's screen into JSON.
package main

import (
	"io"
	"os"
	"slices"
	"time"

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
	Source    string  `enum:"auto,screen,transcript" default:"auto" help:"Where the text comes from. auto: the transcript, if the turn has ended since claudeparse started, and else the screen. screen reads no file; transcript fails without one."`
	SessionID *string `placeholder:"ID" help:"Take the exact texts from the transcript of this session, however old the turn is."`

	Null      bool `group:"Streaming" short:"z" help:"Read NUL-terminated screens, write a record for each change, and exit when the turn has ended."`
	Turns     *int `group:"Streaming" placeholder:"N" help:"Exit when the Nth prompt has ended. Default: 1."`
	Follow    bool `group:"Streaming" help:"Exit only at the end of the input."`
	Last      bool `group:"Streaming" help:"Write only the last record, without a NUL."`
	Resumed   bool `group:"Streaming" help:"Do not count the turns that are on the screen at the start (claude --continue)."`
	Copy      bool `group:"Streaming" help:"Wait for the exact Markdown that --copy-steps fetches."`
	CopySteps bool `group:"Streaming" help:"Print a ptycap script that runs /copy after the answer, and exit."`

	File string `arg:"" optional:"" help:"The output of vtrender, in text or ansi format. Default: stdin."`

	started time.Time
}

const examples = `
  ptycap -- claude 'What is six times seven?' | vtrender | claudeparse | jq -r .result
  ptycap -z -- claude 'Why?' | vtrender -z | claudeparse -z --format text | prefixdelta
  ptyctl capture | vtrender -z --format ansi | claudeparse --format turns
`

func main() {
	o := &options{started: time.Now()}
	os.Exit(cli.Main(cli.Tool{
		Name:     "claudeparse",
		Summary:  "Turn Claude Code's screen into JSON.",
		Examples: examples,
		Streams:  func(*kong.Context) bool { return o.Null },
	}, o))
}

func (o *options) Run(env *cli.Env) error {
	if o.CopySteps {
		_, err := io.WriteString(env.Stdout, claude.CopySteps())
		return err
	}
	if err := o.check(); err != nil {
		return err
	}
	var files []string
	if o.File != "" {
		files = []string{o.File}
	}
	return env.EachInput(files, func(in cli.Input) error {
		text := textenc.Decode(in)
		out := o.newOutput(env)
		if o.Null {
			return follow(text, out, o.newFollower(), o.Copy)
		}
		screen, err := lastScreen(env, text)
		if err != nil {
			return err
		}
		return out.finish(claude.Parse(screen).Report(o.claudeOptions()))
	})
}

// check refuses flags that do not go together.
func (o *options) check() error {
	streamingFlags := []bool{o.Turns != nil, o.Follow, o.Last, o.Resumed, o.Copy}
	if !o.Null && slices.Contains(streamingFlags, true) {
		return cli.Usagef("--turns, --follow, --last, --resumed and --copy need -z")
	}
	if o.SessionID != nil && !transcript.IsID(*o.SessionID) {
		return cli.Usagef("--session-id %q is not a UUID; give the same id that you gave to claude", *o.SessionID)
	}
	if o.SessionID != nil && o.Source == "screen" {
		return cli.Usagef("--session-id reads a transcript, so it cannot be used with --source screen")
	}
	if o.Turns == nil {
		return nil
	}
	if *o.Turns < 1 || o.Follow {
		return cli.Usagef("--turns must be 1 or more, and cannot be used with --follow")
	}
	return nil
}

func (o *options) claudeOptions() claude.Options {
	return claude.Options{Partial: o.Partial, Interim: o.Interim}
}

func (o *options) newOutput(env *cli.Env) *output {
	streaming := o.Null && !o.Last
	out := &output{
		env:       env,
		opts:      o.claudeOptions(),
		printer:   claude.Printer{Out: env.Stdout, Format: o.Format, Records: streaming},
		streaming: streaming,
		source:    claude.Source(o.Source),
		started:   o.started,
	}
	if o.SessionID != nil {
		out.sessionID = *o.SessionID
	}
	return out
}

func (o *options) newFollower() *claude.Follower {
	follower := &claude.Follower{
		Options:  o.claudeOptions(),
		Resumed:  o.Resumed,
		LastOnly: o.Last || o.Format != "text" || o.SessionID != nil || o.Source == "transcript",
	}
	switch {
	case o.Turns != nil:
		follower.Turns = *o.Turns
	case !o.Follow:
		follower.Turns = 1
	}
	return follower
}
