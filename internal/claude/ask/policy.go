package ask

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/child"
)

// maxReason is how many bytes of a policy's output Claude receives.
const maxReason = 16 << 10

// decidesItself reports whether the run decides a request itself, instead of returning the request to the caller.
func (r *run) decidesItself(request plugin.Request) bool {
	if r.Policy != "" && request.Questions() == nil {
		return true
	}
	return r.GrantsAsPrint && r.Keep == ""
}

// decideRequests answers the requests that the policy decides, or that claude -p would deny.
// A request that is undecided when ctx ends stays open, for the next call to a kept session.
func (r *run) decideRequests(ctx context.Context) error {
	for _, request := range r.plugin.Requests() {
		if !r.decidesItself(request) {
			continue
		}
		decision := request.Deny("No user is present to grant it.")
		if r.Policy != "" {
			r.readTranscript()
			call := r.callOf(request)
			if call.Ended { // a person has answered the dialog
				continue
			}
			request.ID = call.ID
			decision = r.consultPolicy(ctx, request)
		}
		if ctx.Err() != nil {
			return fmt.Errorf("%w (the policy had not decided on a call of %s)", context.Cause(ctx), request.Tool)
		}
		_ = r.send(request, decision) // if the hook has exited, the turn was interrupted and the call does not run
	}
	return nil
}

// consultPolicy returns the policy's decision. Once the policy has failed, every call is denied.
func (r *run) consultPolicy(ctx context.Context, request plugin.Request) plugin.Decision {
	if request.ID != "" {
		_ = r.plugin.SetID(request, request.ID) // if this fails, a repeat of the call may get the same id
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() { // kills the policy if its request is withdrawn, as by --interrupt
		for ctx.Err() == nil && r.plugin.IsWaiting(request) {
			pause(ctx, pollEvery)
		}
		cancel()
	}()
	if r.policyErr == nil {
		isAllowed, reason, err := runPolicy(ctx, r.Policy, claude.Call{ID: request.ID, Name: request.Tool, Input: request.Input})
		switch {
		case ctx.Err() != nil: // the policy was cancelled, which is not a failure
		case err != nil:
			r.policyErr = fmt.Errorf("no answer: the policy %s failed on a call of %s, which was denied: %w", r.Policy, request.Tool, err)
		case isAllowed:
			return request.Allow()
		default:
			return request.Deny(reason)
		}
	}
	return request.DenyAndStop()
}

// runPolicy runs an executable with the call on its stdin. Exit status 0 allows the call, and 1 denies it.
func runPolicy(ctx context.Context, path string, call claude.Call) (isAllowed bool, reason string, err error) {
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false) // so that a policy that searches the text finds < > and &
	if err := encoder.Encode(call); err != nil {
		return false, "", err
	}
	var output reasonBuffer
	policy := exec.CommandContext(ctx, path)
	policy.Stdin = &input
	policy.Stdout = &output
	policy.Stderr = os.Stderr
	policy.WaitDelay = maxPolicyOutput
	if !cli.IsTerminal(os.Stderr) { // on a terminal, the policy keeps that terminal so that it can ask a person
		policy.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		policy.Cancel = func() error { return syscall.Kill(-policy.Process.Pid, syscall.SIGKILL) }
	}
	status, err := child.RunBeside(policy)
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		return false, "", errors.New("the file is not a program; start a script with a #! line")
	case err != nil:
		return false, "", fmt.Errorf("the file cannot be run (check its #! line and its line endings): %w", cli.Cause(err))
	case status.Signaled():
		return false, "", fmt.Errorf("the policy was killed by signal %d", status.Signal())
	case status.ExitStatus() > 1:
		return false, "", fmt.Errorf("the policy exited %d, but must exit 0 to allow or 1 to deny", status.ExitStatus())
	}
	return status.ExitStatus() == 0, strings.TrimSpace(string(output)), nil
}

// A reasonBuffer keeps the first maxReason bytes that are written to it.
type reasonBuffer []byte

func (b *reasonBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxReason-len(*b))]...)
	return len(data), nil
}
