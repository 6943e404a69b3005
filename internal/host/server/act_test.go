package server

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// host returns a function that answers requests as the host of a script of sh does.
func host(t *testing.T, script string, rules ...action.Rule) func(wire.Request) wire.Response {
	t.Helper()
	s := &server{records: new(drive.Records)}
	spec := child.Spec{Args: []string{"sh", "-c", script}, Size: screen.Size{Rows: 5, Cols: 60}}
	var err error
	s.driver, err = drive.Start(t.Context(), drive.Options{Options: session.Options{Spec: spec}, Rules: rules, Records: s.records})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.endProgram() })
	return func(request wire.Request) wire.Response { return s.respond(t.Context(), request, nil) }
}

func waitFor(steps ...action.Action) wire.Request {
	return wire.Request{Op: wire.OpAct, Steps: steps, Waits: true, Timeout: time.Minute}
}

func TestTheOutcomeOfAWait(t *testing.T) {
	call := host(t, "echo one; read -r a")
	if got := call(waitFor(action.New("wait", "one"))); got.Outcome != wire.Met {
		t.Errorf("text on the screen gives %+v", got)
	}
	brief := waitFor(action.New("wait", "two"))
	brief.Timeout = time.Millisecond
	if got := call(brief); got.Outcome != wire.TimedOut {
		t.Errorf("a timeout gives %+v", got)
	}
	if got := call(waitFor(action.New("line", ""), action.New("wait", "two"))); got.Outcome != wire.Exited {
		t.Errorf("the program's end gives %+v", got)
	}
}

func TestARequestWithAnUnknownStepSendsNothing(t *testing.T) {
	call := host(t, `read -r a; echo "got $a."`)
	if got := call(waitFor(action.New("line", "first"), action.New("teleport", ""))); !wire.IsClass(got.Error, wire.Mismatch) {
		t.Errorf("got %+v", got)
	}
	if got := call(waitFor(action.New("line", "second"), action.New("wait", "got second."))); got.Outcome != wire.Met {
		t.Errorf("then got %+v", got)
	}
}

func TestAFailedRuleStopsLaterInput(t *testing.T) {
	call := host(t, "echo error; read -r a", action.Rule{On: action.New("fail-on", "error")})
	call(waitFor(action.New("wait", "never")))
	if got := call(waitFor(action.New("line", "x"), action.New("wait-exit", ""))); got.Error == nil || !strings.Contains(got.Error.Message, "appeared") {
		t.Errorf("got %+v", got)
	}
}

func TestAFailureShowsNoSecret(t *testing.T) {
	const password = "Zq81xLmP0aa7"
	call := host(t, `stty -echo; printf 'Password: '; read -r p; echo "got $p"; read -r a`)
	secret := action.Action{Name: "send-env", Text: []byte("P"), Value: []byte(password)}
	call(waitFor(action.New("wait", "Password:"), secret, action.New("key", "Enter"), action.New("wait", "got")))
	got := call(wire.Request{Op: wire.OpAct, Steps: []action.Action{action.New("if", password+"!"), action.New("line", "")}})
	sent, _ := json.Marshal(got)
	if got.Error == nil || strings.Contains(string(sent), password) {
		t.Errorf("got %s", sent)
	}
}
