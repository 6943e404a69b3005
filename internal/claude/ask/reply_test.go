package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/plugin"
)

const (
	touchCall    = `{"tool_name":"Bash","tool_input":{"command":"touch a"}}`
	questionCall = `{"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Drop it?","options":[{"label":"Yes"}]}]}}`
)

// sessionAsking returns a session at a dialog, whose hook waits on a call, and a function that reports whether the hook still waits.
func sessionAsking(t *testing.T, call string) (host *scriptedHost, isWaiting func() bool) {
	t.Helper()
	host = &scriptedHost{running: true, files: filepath.Join(t.TempDir(), "files"), scenes: []scene{asking(asked, touching, ">Yes|No", "")}}
	installed, err := plugin.Install(host.files, nil)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(host.files, "requests", "one")
	err = errors.Join(os.Mkdir(dir, 0o700), syscall.Mkfifo(dir+"/decision", 0o600), os.WriteFile(dir+"/input", []byte(call), 0o600))
	fifo, openErr := os.OpenFile(dir+"/decision", os.O_RDWR, 0)
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fifo.Close() })
	return host, func() bool { return len(installed.Requests()) > 0 }
}

// reply sends a reply, and returns why it was refused, or "".
func reply(t *testing.T, host *scriptedHost, reply Reply) (refusal string, r *run) {
	t.Helper()
	kept := &keptSession{client: host, id: "chat"}
	r = &run{Options: Options{Keep: kept.id, Await: true, Reply: reply, Source: claude.FromScreen}, terminal: kept}
	if err := r.open(t.Context(), kept); err != nil {
		t.Fatal(err)
	}
	if end, err := r.sendReply(t.Context()); end == noEnding || err != nil {
		return fmt.Sprint(err), r
	}
	return r.notSentResult().Problem.Error(), r
}

// A script that repeats --answer after a timeout must not answer the next question, however often it repeats it.
func TestAnswerNeedsAReportedQuestion(t *testing.T) {
	host, isWaiting := sessionAsking(t, questionCall)
	yes := Reply{Answers: []plugin.Answer{{Text: "Yes"}}}
	for range 2 {
		if refusal, _ := reply(t, host, yes); !strings.Contains(refusal, "that you have not seen") || !isWaiting() {
			t.Fatalf("got %q", refusal)
		}
	}
	_, r := reply(t, host, Reply{Allow: "other"}) // this refusal reports the question
	if refusal, _ := reply(t, host, Reply{Allow: r.pending.ID}); !strings.Contains(refusal, "is a question") {
		t.Errorf("--allow gives %q", refusal)
	}
	if refusal, _ := reply(t, host, yes); isWaiting() {
		t.Errorf("the reported question is not answered: %q", refusal)
	}
}

// The hook keeps waiting after a person has answered its dialog.
func TestRequestIsNotPendingOnceTheBoxIsBack(t *testing.T) {
	host, _ := sessionAsking(t, touchCall)
	host.scenes = []scene{{screen: asked + emptyBox, status: working}}
	if refusal, r := reply(t, host, Reply{Allow: "request_one"}); !strings.Contains(refusal, "no call is pending") || r.pending != nil {
		t.Errorf("got %q and %v", refusal, r.pending)
	}
}

func TestRepliesToAPlan(t *testing.T) {
	plan := plugin.Request{Tool: "ExitPlanMode", Input: json.RawMessage(`{}`)}
	for answer, want := range map[plugin.Answer]string{
		{Text: "Yes, manually approve edits"}: `"allow","updatedInput":{},"updatedPermissions":[{"type":"setMode","mode":"default"`,
		{Text: "No"}:                          `"interrupt":true`,
		{Text: "Less.", IsFree: true}:         `denied. Less."}`,
		{Text: "Yes, and use auto mode"}:      "is not an answer that only approves",
	} {
		decision, err := Reply{Answers: []plugin.Answer{answer}}.decision(plan)
		encoded, _ := json.Marshal(decision)
		if got := fmt.Sprintf("%s %v", encoded, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", answer.Text, got, want)
		}
	}
}

func TestOnlyExitStatusZeroAllows(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\nexit 0":                "true  <nil>",
		"#!/bin/sh\necho Why not.; exit 1": "false Why not. <nil>",
		"#!/bin/sh\nexit 2":                "false  the policy exited 2",
		"#!/bin/sh\nkill -KILL $$":         "false  the policy was killed by signal 9",
		"#!/bin/sh\r\nexit 0\r\n":          "false  the file cannot be run",
		"exit 0":                           "false  the file is not a program",
	} {
		path := filepath.Join(t.TempDir(), "policy")
		if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		isAllowed, reason, err := runPolicy(context.Background(), path, claude.Call{Name: "Bash"})
		if got := fmt.Sprintln(isAllowed, reason, err); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
