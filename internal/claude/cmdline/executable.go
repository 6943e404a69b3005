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
	// executableVariable names the real Claude Code, for when the claude on PATH is a wrapper.
	executableVariable = "CLAUDE_PIPE_CLAUDE"
	// startVariable passes a start, as JSON, to the program that is run as Claude Code.
	startVariable = "CLAUDE_PIPE_START"
	// maxDepth stops recursion through a wrapper that changes the arguments, which looks the same as a command that Claude runs.
	maxDepth = 5
)

// Executable returns the program to run as Claude Code. given is the value of --claude, or "".
func Executable(given string) string {
	name := cmp.Or(given, os.Getenv(executableVariable), "claude")
	if path, err := filepath.Abs(name); err == nil && strings.Contains(name, "/") {
		return path // absolute, because Claude Code may be run in another folder
	}
	return name
}

// A start records how one of our commands started Claude Code. If a wrapper script named claude runs one of our
// commands again, that command detects the loop by finding the recorded arguments among its own.
type start struct {
	Depth  int    `json:"depth"`
	Count  int    `json:"count"`
	Digest string `json:"digest"`
	// Tried lists the executables that led back to our command. IsNamed means that the user chose one, so no other is tried.
	Tried   []string `json:"tried"`
	IsNamed bool     `json:"named"`
}

func inheritedStart() start {
	var s start
	_ = json.Unmarshal([]byte(os.Getenv(startVariable)), &s) // the variable is unset for the outermost command
	return s
}

func (s start) variable() string {
	data, _ := json.Marshal(s) // these types always encode
	return startVariable + "=" + string(data)
}

func digest(args []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(args, "\x00"))))
}

// StartVariable returns the NAME=VALUE entry for the environment of a Claude Code that is started with this command line.
func StartVariable(command []string) string {
	path, _ := exec.LookPath(command[0]) // if the lookup fails, nothing is started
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

// YieldIfStartedAsClaude does nothing unless another of our commands started this process as Claude Code. In
// that case it execs the next claude on PATH, or prints why it cannot and exits.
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
