//go:build macmodel

package child

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// This file replaces os_darwin.go in tests. It reads from /proc only what macOS would expose.

// sandboxVariable, if set, simulates a sandbox that exposes single processes and groups, but not the whole process table.
const sandboxVariable = "MACMODEL_SANDBOX"

func processes() ([]process, error) {
	if os.Getenv(sandboxVariable) != "" {
		return nil, explainNoTable(syscall.EPERM)
	}
	return readTable()
}

func taskInfo(pid int) (cpu time.Duration, running int, ok bool) {
	cpu = cpuTime(pid)
	threads := numberedEntries(procPath(pid, "task"))
	for _, tid := range threads {
		content, _ := os.ReadFile(procPath(pid, "task/"+strconv.Itoa(tid)+"/stat"))
		if s, _ := parseStat(pid, content); s.state == stateRunning {
			running++
		}
	}
	return cpu, running, len(threads) > 0
}

// visibleEnvironment hides the environment of system programs, as System Integrity Protection does.
func visibleEnvironment(pid int) []byte {
	program, _ := os.Readlink(procPath(pid, "exe"))
	protected := []string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/"}
	if slices.ContainsFunc(protected, func(folder string) bool { return strings.HasPrefix(program, folder) }) {
		return nil
	}
	return environmentOf(pid)
}
