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

// A Process is the content of a running Claude Code's process file, sessions/PID.json. Older releases write less, or no file.
//
//	{"pid":120,"sessionId":"c536…","startedAt":1798514440015,"status":"idle"}
type Process struct {
	Pid int `json:"-"`
	// SessionID changes with /clear.
	SessionID string `json:"sessionId"`
	StartedMS int64  `json:"startedAt"`
	// PromptedMS is the time of the latest prompt.
	PromptedMS int64 `json:"promptedAt"`
	// Status is "busy", "waiting" (at a dialog), "idle", or "shell" (idle, with background commands running).
	Status string `json:"status"`
}

// IsAtRest reports whether the status says that no turn is in progress.
func (p Process) IsAtRest() bool { return p.Status == "idle" || p.RunsCommands() }

// RunsCommands reports whether Claude Code is idle except for background commands.
func (p Process) RunsCommands() bool { return p.Status == "shell" }

// IsBusy reports whether the status says that a turn is in progress.
func (p Process) IsBusy() bool { return p.Status == "busy" }

// FindProcess returns the first Claude Code that has started in a process group since a time, or the zero value.
// The group's leader may be a wrapper script, and a later Claude Code in the group may have been started by a hook.
func FindProcess(config string, group int, since time.Time) Process {
	var first Process
	for _, process := range processes(config) {
		isLeftOver := process.StartedMS < since.UnixMilli() // the file is from an earlier process with the same pid
		if isLeftOver || !isInGroup(process.Pid, group) {
			continue
		}
		if first.SessionID == "" || process.StartedMS < first.StartedMS {
			first = process
		}
	}
	return first
}

// ActiveSessions returns the ids of the sessions whose Claude Code is running, and has started or been given a prompt since a time.
func ActiveSessions(config string, since time.Time) map[string]bool {
	ids := map[string]bool{}
	for _, process := range processes(config) {
		isRunning := syscall.Kill(process.Pid, 0) == nil
		if isRunning && max(process.StartedMS, process.PromptedMS) >= since.UnixMilli() {
			ids[process.SessionID] = true
		}
	}
	return ids
}

// processes returns the content of each valid process file. Older releases write none.
func processes(config string) []Process {
	var all []Process
	folder := filepath.Join(config, "sessions")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(name)
		if !isJSON || err != nil || pid <= 0 {
			continue
		}
		process := Process{Pid: pid}
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if json.Unmarshal(data, &process) == nil && IsID(process.SessionID) {
			all = append(all, process)
		}
	}
	return all
}

func isInGroup(pid, group int) bool {
	found, err := syscall.Getpgid(pid)
	return pid == group || err == nil && found == group
}
