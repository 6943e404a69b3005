package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An envCommand does not open the folder, so that it can show one that cannot be used.
type envCommand struct{ noFolder }

func (*envCommand) run(c *invocation) error {
	dir, err := filepath.Abs(folderPath())
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "sessions are in %q\n", dir)
	variables := map[string]*string{}
	for _, name := range []string{"PTYCTL_DIR", "PTYCTL_SESSION", "XDG_RUNTIME_DIR", "TMPDIR", "AGENT_TUI_SOCKET"} {
		variables[name] = nil
		if value, isSet := os.LookupEnv(name); isSet {
			variables[name] = &value
			fmt.Fprintf(&text, "%s=%q\n", name, value)
		}
	}
	return report(c, struct {
		Dir         string             `json:"dir"`
		SocketPath  string             `json:"socket_path"` // agent-tui's key for where its sessions are
		Environment map[string]*string `json:"environment"`
	}{dir, dir, variables}, text.String())
}
