package transcript

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func uses(id string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":"Bash"}]}}`+"\n", id)
}

func fails(id, text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":true,"content":%q}]}}`+"\n", id, text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestCalls(t *testing.T) {
	at := func(id, clock, line string) string {
		return with(fmt.Sprintf(`"sessionId":%q,"timestamp":"2020-01-01T%s:00Z"`, id, clock), line)
	}
	ofAgent := func(id, clock, line string) string { return with(`"isSidechain":true`, at(id, clock, line)) }
	projects := t.TempDir()
	for name, lines := range map[string]string{
		session + suffix: at(session, "12:00", user("Go.")) +
			uses("open") +
			uses("failed") + fails("failed", "Exit code 1\nPermission to use it has been denied") +
			uses("marked") + with(`"toolDenialKind":"permission-rule"`, fails("marked", "No.")) +
			uses("decided") + with(`"permissionDecision":{"decision":"reject"}`, fails("decided", "No.")) +
			uses("worded") + fails("worded", "Permission to use Bash has been auto-denied in dontAsk mode."),
		session + "/subagents/agent-1.jsonl":      ofAgent(session, "11:00", uses("old")) + ofAgent(session, "12:01", uses("open")) + ofAgent(session, "12:01", uses("new")),
		otherSession + "/subagents/agent-2.jsonl": ofAgent(otherSession, "12:01", uses("other")),
		"agent-3.jsonl": ofAgent(session, "12:01", uses("beside")),
		"agent-4.jsonl": ofAgent(otherSession, "12:01", uses("other beside")),
	} {
		writeFile(t, filepath.Join(projects, "project", name), lines)
	}
	turns, err := NewFinder(projects, session).Find()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, call := range turns[0].Calls() {
		got = append(got, fmt.Sprint(call.ID, " ", call.Ended, call.Denied))
	}
	const want = "open false false, failed true false, marked true true, decided true true, worded true true, " +
		"new false false, beside false false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestFindProcess(t *testing.T) {
	since := time.UnixMilli(1000)
	config := t.TempDir()
	write := func(pid int, id string, startedMS int) {
		writeFile(t, fmt.Sprintf("%s/sessions/%d.json", config, pid), fmt.Sprintf(`{"sessionId":%q,"startedAt":%d,"status":"shell"}`, id, startedMS))
	}
	group := syscall.Getpgrp()
	write(os.Getpid(), session, 999)
	if got := FindProcess(config, group, since); got != (Process{}) {
		t.Errorf("the file of an earlier process with the id gives %+v", got)
	}
	write(os.Getpid(), session, 1002)
	write(1<<30, otherSession, 1001)
	if got := FindProcess(config, group, since); got.SessionID != session || !got.IsAtRest() || !got.RunsCommands() {
		t.Errorf("got %+v", got)
	}
}
