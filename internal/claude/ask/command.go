package ask

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
)

// SplitArgs divides a command line between a command and Claude Code. The
// command gets its flags, of which those in valued take a value, and then "--" and the prompt.
func SplitArgs(args []string, valued ...string) (own, claudes []string) {
	valued = append(valued, "--completion")
	prompts := []string{"--"}
	for len(args) > 0 && args[0] != "--" {
		word := args[0]
		name, _, _ := strings.Cut(word, "=")
		flag, rest, isClaudes := CutFlag(args)
		switch {
		case slices.Contains(valued, word) && len(args) > 1:
			own, rest = append(own, word+"="+args[1]), args[2:]
		case slices.Contains(valued, name):
			own, rest = append(own, word), args[1:]
		case isPrompt(word):
			prompts, rest = append(prompts, word), args[1:]
		case isClaudes && flag.Name != "-p" && flag.Name != "--print":
			claudes = append(claudes, flag.Words...)
		default:
			own = append(own, flag.Words...)
		}
		args = rest
	}
	if len(args) > 0 {
		args = args[1:]
	}
	// claude -p takes its prompt after "--" too, where a variadic flag would swallow it.
	prints := slices.Contains(own, "-p") || slices.Contains(own, "--print")
	if prints && len(prompts) == 1 && len(args) == 1 && isPrompt(args[0]) {
		prompts, args = append(prompts, args[0]), nil
	}
	return append(own, prompts...), append(claudes, args...)
}

// isPrompt reports whether a word can be no flag, even if it starts with a dash, as "-v is a flag" and "-1" do.
func isPrompt(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	if len(name) < 2 || name[0] != '-' {
		return true
	}
	return strings.ContainsFunc(name, unicode.IsSpace) || name[1] != '-' && !unicode.IsLetter(rune(name[1]))
}

// Explain reports why a run has no answer, if it has none, and sets the exit
// status. It returns whether there is a result to write.
func Explain(env *cli.Env, result *Result, err error) (hasResult bool) {
	_, isSignal := errors.AsType[*cli.ExitError](err)
	switch {
	case isSignal || errors.Is(err, cli.ErrReaderGone):
		env.Fail(err)
		return false
	case err != nil:
		env.Fail(&cli.ExitError{Status: statusOf(err), Err: err})
	default:
		env.Fail(result.Problem)
	}
	if result != nil {
		env.Show(result.Screen)
	}
	return result != nil
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		return failure.Status()
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return max(exit.Status, 1)
	}
	if failure, ok := errors.AsType[*wire.Error](err); ok && failure.Status() != 0 {
		return failure.Status()
	}
	if _, refused := errors.AsType[*RefusedError](err); refused {
		return 1
	}
	if errors.Is(err, capture.ErrTimeout) {
		return capture.StatusTimeout
	}
	return capture.StatusOwn
}
