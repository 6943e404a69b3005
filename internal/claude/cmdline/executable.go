package cmdline

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	// executableVariable names the real Claude Code, where the claude on PATH is not that.
	executableVariable = "CLAUDE_PIPE_CLAUDE"
	// startVariable holds a start, for whatever is run as Claude Code.
	startVariable = "CLAUDE_PIPE_START"
	// maxDepth stops a wrapper that changes the arguments, and so cannot be told from a command that Claude runs.
	maxDepth = 5
)

// Executable returns what to run as Claude Code. given is from a flag, or "".
func Executable(given string) string {
	name := cmp.Or(given, os.Getenv(executableVariable), "claude")
	if path, err := filepath.Abs(name); err == nil && strings.Contains(name, "/") {
		return path // it may be run in another folder
	}
	return name
}

// A start is how one of our commands has started Claude Code. If a script named claude leads
// back to such a command, that finds the same arguments among its own, and so knows it.
type start struct {
	Depth  int    `json:"depth"`
	Count  int    `json:"count"`
	Digest string `json:"digest"`
	// Tried are the executables that have led back. IsNamed means that no other may be tried.
	Tried   []string `json:"tried"`
	IsNamed bool     `json:"named"`
}

func inheritedStart() start {
	var s start
	_ = json.Unmarshal([]byte(os.Getenv(startVariable)), &s) // without one, this command is the first
	return s
}

func (s start) variable() string {
	data, _ := json.Marshal(s) // it has only plain fields
	return startVariable + "=" + string(data)
}

func digest(args []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(args, "\x00"))))
}

// StartVariable returns the NAME=VALUE to give to Claude Code with that command line.
func StartVariable(command []string) string {
	path, _ := exec.LookPath(command[0]) // if there is none, nothing is started
	return start{
		Depth:   inheritedStart().Depth + 1,
		Count:   len(command) - 1,
		Digest:  digest(command[1:]),
		Tried:   []string{path},
		IsNamed: command[0] != "claude",
	}.variable()
}

// findArgs returns the start's arguments, if they are among args.
func (s start) findArgs(args []string) (own []string, found bool) {
	if s.Count <= 0 {
		return nil, s.Depth > 0 && len(args) == 0
	}
	for from := 0; from+s.Count <= len(args); from++ {
		if own := args[from : from+s.Count]; digest(own) == s.Digest {
			return own, true
		}
	}
	return nil, false
}

// YieldIfStartedAsClaude does nothing, unless another of our commands has started this one in the place of
// Claude Code. Then the process becomes the next claude on PATH, or exits and says why it cannot.
func YieldIfStartedAsClaude(command string) {
	const cannotRun = 126
	if err := yield(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", command, err)
		os.Exit(cannotRun)
	}
}

func yield() error {
	const advice = "name the real claude program with --claude or $" + executableVariable
	s := inheritedStart()
	args, isOurs := s.findArgs(os.Args[1:])
	if !isOurs && s.Depth < maxDepth {
		return nil
	}
	next := nextOnPath(s.Tried)
	if !isOurs || s.IsNamed || next == "" {
		return errors.New("the claude program that was found runs this command again; " + advice)
	}
	s.Tried = append(s.Tried, next)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, startVariable+"=") })
	err := syscall.Exec(next, slices.Concat([]string{next}, args), append(env, s.variable()))
	return fmt.Errorf("cannot run %s: %w; %s", next, err, advice)
}

// nextOnPath returns the first claude on PATH that has not been tried, or "".
func nextOnPath(tried []string) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(folder, "claude"))
		if err == nil && !slices.Contains(tried, path) {
			return path
		}
	}
	return ""
}
