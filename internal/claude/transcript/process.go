package transcript

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A Process is what a running Claude Code says of itself, in sessions/PID.json. Older releases write less, or no file.
//
//	{"pid":120,"sessionId":"c536…","startedAt":1798514440015,"status":"idle"}
type Process struct {
	// SessionID changes with /clear.
	SessionID string `json:"sessionId"`
	StartedMS int64  `json:"startedAt"`
	// Status is busy, waiting at a dialog, idle, or shell, which is idle with commands in the background.
	Status string `json:"status"`
}

// IsAtRest reports whether it says that no turn is under way.
func (p Process) IsAtRest() bool { return p.Status == "idle" || p.RunsCommands() }

// RunsCommands reports whether it is at rest but for commands in the background.
func (p Process) RunsCommands() bool { return p.Status == "shell" }

// IsBusy reports whether it says that a turn is under way.
func (p Process) IsBusy() bool { return p.Status == "busy" }

// FindProcess returns the first Claude Code that has started in a process group since a time, or
// the zero value. The group's leader may be a script, and any later one may be run by a hook.
func FindProcess(config string, group int, since time.Time) Process {
	var first Process
	folder := filepath.Join(config, "sessions")
	entries, _ := os.ReadDir(folder) // an older release has none
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(name)
		if !isJSON || err != nil || !isInGroup(pid, group) {
			continue
		}
		var process Process
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		isWhole := json.Unmarshal(data, &process) == nil && IsID(process.SessionID)
		isLeftOver := process.StartedMS < since.UnixMilli() // by an earlier process with that id
		if !isWhole || isLeftOver {
			continue
		}
		if first.SessionID == "" || process.StartedMS < first.StartedMS {
			first = process
		}
	}
	return first
}

func isInGroup(pid, group int) bool {
	found, err := syscall.Getpgid(pid)
	return pid == group || err == nil && found == group
}
