package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/folder"
)

// This file and daemon.go have what only scripts for agent-tui need.

// Why some of agent-tui is refused, and what to use instead.
const (
	noLivePreview = "there is no live preview; watch a session with `sessions attach`, or stream it with `capture --follow`"
	noElements    = "there are no element references; get a text's place with `find`, and use `click ROW COL`, `press`, `type` or `scroll`"
	noRegions     = "there are no named regions; use `capture | vtrender -z --crop ROW,COL,ROWS,COLS`"
	noPlainAttach = "attach needs a terminal; stream a session with `capture --follow`"
)

// runsAsAgentTUI reports whether this program was started through a link of that name.
func runsAsAgentTUI() bool { return filepath.Base(os.Args[0]) == "agent-tui" }

// folderPath returns where the sessions are. A script that gives agent-tui a
// socket of its own means to keep its sessions apart, so it gets a folder beside that.
func folderPath() string {
	socket := os.Getenv("AGENT_TUI_SOCKET")
	isolates := runsAsAgentTUI() && socket != ""
	if isolates && os.Getenv("PTYCTL_DIR") == "" {
		return socket + ".sessions"
	}
	return folder.Default()
}

// refuseRemoteDaemon keeps a script that is meant for another machine from running on this one.
func refuseRemoteDaemon() error {
	transport := os.Getenv("AGENT_TUI_TRANSPORT")
	if runsAsAgentTUI() && slices.Contains([]string{"ws", "tcp"}, transport) {
		return cli.Usagef("AGENT_TUI_TRANSPORT=%s: sessions are local; run the command on the other machine, with ssh", transport)
	}
	return nil
}

// helpAsFlags turns agent-tui's ways to ask for help and the version into kong's:
//
//	help wait           becomes   wait --help
//	sessions help show  becomes   sessions show --help
//	-V                  becomes   --version
func helpAsFlags(args []string) []string {
	at := nextWord(args, 0)
	if at == len(args) && slices.Contains(args, "-V") {
		return []string{"--version"}
	}
	if hasCommands := slices.Contains([]string{"sessions", "daemon"}, commandOf(args)); hasCommands {
		at = nextWord(args, at+1)
	}
	if at < len(args) && args[at] == "help" {
		return slices.Concat(args[:at], args[at+1:], []string{"--help"})
	}
	return args
}

// runFlagsFirst moves the long flags that directly follow the program to before it. To agent-tui they are its own:
//
//	run vim --cols 80 -- x.txt   becomes   run --cols 80 vim -- x.txt
func runFlagsFirst(args []string) []string {
	if !runsAsAgentTUI() || commandOf(args) != "run" {
		return args
	}
	switches := []string{"--json", "--no-color", "--no-input"}
	withValue := []string{"--cwd", "--env", "--cols", "--rows", "--session", "--format"}

	program := nextWord(args, 0) + 1
	for program < len(args) && startsWithDash(args[program]) {
		flag := args[program]
		if flag == "--" {
			return args
		}
		isShortWithValue := len(flag) > len("-s") && flag[1] != '-'
		program++
		if !slices.Contains(switches, flag) && !strings.Contains(flag, "=") && !isShortWithValue {
			program++
		}
	}
	end := program + 1
	for end < len(args) {
		name, _, hasValue := strings.Cut(args[end], "=")
		if !slices.Contains(switches, name) && !slices.Contains(withValue, name) {
			break
		}
		end++
		if slices.Contains(withValue, name) && !hasValue {
			end++
		}
	}
	if end > len(args) {
		return args
	}
	return slices.Concat(args[:program], args[program+1:end], args[program:program+1], args[end:])
}

// keyFor returns the key that a script means. agent-tui sends only the legacy codes, so there
// Ctrl+M submits, even in a program that can tell it from Enter.
func keyFor(name string) string {
	legacyTwins := map[string]string{"ctrl+m": "Enter", "ctrl+i": "Tab", "ctrl+[": "Escape"}
	if twin, ok := legacyTwins[strings.ToLower(name)]; ok && runsAsAgentTUI() {
		return twin
	}
	return name
}

// A refusedCommand takes any arguments, and says what to use instead.
type refusedCommand struct {
	noFolder
	Args   []string `arg:"" optional:"" passthrough:"all"`
	reason string
}

func (o *refusedCommand) run(*invocation) error { return cli.Usagef("%s", o.reason) }

// An inputCommand is type. With a second argument it would fill in an element.
type inputCommand struct {
	typeCommand
	Value *string `arg:"" optional:""`
}

func (o *inputCommand) run(c *invocation) error {
	if o.Value != nil {
		return cli.Usagef("input takes one text, and %s", noElements)
	}
	return o.typeCommand.run(c)
}

type versionCommand struct{ noFolder }

func (*versionCommand) run(c *invocation) error {
	return report(c, struct {
		Version       string `json:"cli_version"`
		Commit        string `json:"cli_commit"`
		DaemonVersion string `json:"daemon_version"`
		DaemonCommit  string `json:"daemon_commit"`
	}{cli.Release, cli.Commit(), cli.Release, cli.Commit()}, "ptyctl "+cli.Version())
}

type completionsCommand struct {
	noFolder
	Shell   string `arg:"" optional:"" help:"bash, zsh or fish."`
	Print   bool   `help:"Print the script, which is the default."`
	Install bool   `hidden:""`
	Yes     bool   `short:"y" hidden:""`
}

func (o *completionsCommand) run(c *invocation) error {
	if o.Install || !slices.Contains([]string{"bash", "zsh", "fish"}, o.Shell) {
		return cli.Usagef("completions only prints a script, for bash, zsh or fish; use `completions SHELL > FILE`, or make install")
	}
	name := "ptyctl"
	if runsAsAgentTUI() {
		name = "agent-tui"
	}
	parser, err := kong.New(&options{}, append(grammar(""), kong.Name(name))...)
	if err != nil {
		return err
	}
	return cli.WriteCompletion(c.Stdout, parser.Model.Node, o.Shell)
}
