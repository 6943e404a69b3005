// Package cli has what all the tools share: flags, inputs, records, diagnostics, and stopping when stdout's reader exits.
//
// Start at [Main]: a tool's main function gives it a [Tool] and a [Command],
// and the command then does its work through an [Env].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kong"
)

// A Tool describes one binary.
type Tool struct {
	Name    string
	Summary string
	// Usage, if set, follows the name in the usage line. kong's own line puts the flags after the arguments.
	Usage string
	// CommonFlags names the grouped flags that -h lists. -h also lists every flag that is in no group.
	CommonFlags []string
	// Examples is printed verbatim at the end of the help.
	Examples string
	// ExtraWordHint, if set, replaces "see NAME --help" after an unexpected argument or an unknown flag.
	ExtraWordHint string
	// UsageStatus and FailureStatus replace the usual 2 and 1.
	UsageStatus, FailureStatus int
	// CleansUp means that the command watches its context, and must be allowed to finish when stdout's reader exits.
	// Main does not wait for other commands, unless their input is certain to end.
	CleansUp bool
	// Streams, if set, reports whether a command line streams its output. A command that does not stream runs to its end even
	// if stdout is closed: its context is not cancelled, and its output is discarded. If Streams is nil, every command streams.
	Streams func(parsed *kong.Context) bool
	// Args, if set, is parsed in place of the process's arguments.
	Args []string
	// Grammar adds commands to the flags.
	Grammar []kong.Option
}

// A Command is a pointer to a struct of kong flags.
type Command interface {
	Run(env *Env) error
}

// An Env is the environment in which a command runs.
type Env struct {
	// Context is cancelled, with ErrReaderGone as its cause, when stdout's reader exits and the command streams.
	Context context.Context
	// Stdout is not buffered. Its errors name the cause.
	Stdout io.Writer
	// Parsed is the command line.
	Parsed *kong.Context

	tool   Tool
	status atomic.Int32
}

type standardFlags struct {
	Version    bool   `help:"Print the version."`
	Completion string `hidden:"" placeholder:"SHELL"`
}

// Main runs a command with the process's arguments, and returns its exit status.
func Main(tool Tool, command Command) int {
	env := &Env{Stdout: Stdout, tool: tool}
	if proceed, err := env.parse(command); !proceed {
		env.Fail(err)
		return int(env.status.Load())
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	env.Context = ctx

	// Main returns when either goroutine finishes. The other goroutine ends with the process.
	finished := make(chan struct{}, 2)
	if env.streams() {
		go func() {
			if !awaitHangup(int(Stdout)) {
				return
			}
			cancel(ErrReaderGone)
			if env.mayAbandon() {
				finished <- struct{}{}
			}
		}()
	} else {
		env.Stdout = readerOptional{Stdout}
	}
	go func() {
		env.Fail(command.Run(env))
		finished <- struct{}{}
	}()
	<-finished
	return int(env.status.Load())
}

// parse fills in the command's flags, or answers --help, --version or --completion.
func (e *Env) parse(command Command) (proceed bool, err error) {
	var standard standardFlags
	helped := false
	args := e.tool.Args
	if args == nil {
		args = os.Args[1:]
	}
	options := slices.Concat(e.tool.Grammar, []kong.Option{
		kong.Name(e.tool.Name),
		kong.Description(e.tool.Summary),
		kong.Embed(&standard),
		kong.WithHyphenPrefixedParameters(true),
		kong.KindMapper(reflect.String, kong.MapperFunc(decodeString)),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration)),
		kong.Exit(func(int) { helped = true }), // kong exits after it has printed the help
		kong.Help(e.tool.helpPrinter(args)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
	})
	parser, err := kong.New(command, options...)
	if err != nil {
		return false, err
	}
	e.Parsed, err = parser.Parse(args)
	switch {
	case helped:
		err = nil // the help needs none of the required arguments
	case given(e.Parsed, err, "version") != nil:
		_, err = fmt.Fprintln(e.Stdout, e.tool.Name, Version())
	case given(e.Parsed, err, "completion") != nil:
		err = WriteCompletion(e.Stdout, parser.Model.Node, given(e.Parsed, err, "completion").String())
	case err != nil && e.tool.ExtraWordHint != "" && isAboutExtraWord(err):
		problem, _, _ := strings.Cut(err.Error(), ", did you mean one of")
		err = Usagef("%s; %s", problem, e.tool.ExtraWordHint)
	case err != nil: // kong lists the empty default of an optional flag among its choices
		err = Usagef("%s; see %s --help", strings.Replace(err.Error(), `one of "",`, "one of ", 1), e.tool.Name)
	default:
		return true, nil
	}
	return false, err
}

func isAboutExtraWord(err error) bool {
	return strings.HasPrefix(err.Error(), "unexpected argument") || strings.HasPrefix(err.Error(), "unknown flag")
}

// given returns the value of a flag, or nil if the flag is not on the command line. It also searches a command
// line that failed to parse with err, so that --version works without a tool's required arguments.
func given(parsed *kong.Context, err error, name string) *reflect.Value {
	if failure, ok := errors.AsType[*kong.ParseError](err); ok {
		parsed = failure.Context
	}
	if parsed == nil {
		return nil
	}
	for _, step := range parsed.Path {
		if step.Flag != nil && step.Flag.Name == name {
			return new(parsed.Value(step))
		}
	}
	return nil
}

// decodeString replaces kong's decoder, which converts through JSON and so alters bytes that are not UTF-8.
func decodeString(ctx *kong.DecodeContext, target reflect.Value) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("needs a value")
	}
	target.SetString(token.String())
	return nil
}

// decodeDuration replaces kong's decoder, whose error does not show how to write a duration.
func decodeDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	d, err := ParseDuration(ctx.Scan.Pop().String())
	target.SetInt(int64(d))
	return err
}

// ParseDuration parses the duration that a flag or a step takes.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	switch {
	case err != nil:
		return 0, errors.New("not a duration with a unit, such as 600ms, 4s or 1m30s")
	case d < 0:
		return 0, errors.New("a duration cannot be negative")
	}
	return d, nil
}
