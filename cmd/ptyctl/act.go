package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/secret"
)

// An actResult is the JSON of a command that sends or waits.
type actResult struct {
	result
	*waitResult
	ExitCode   *int    `json:"exit_code,omitempty"`
	Screenshot *string `json:"screenshot,omitempty"`
	Difference string  `json:"difference,omitempty"`
	Diff       string  `json:"diff,omitempty"`
}

type waitResult struct {
	Found   bool         `json:"found"`
	Elapsed int64        `json:"elapsed_ms"`
	Outcome wire.Outcome `json:"outcome"`
	Match   *string      `json:"match,omitempty"`
	Groups  []string     `json:"groups,omitzero"`
}

// act makes a request that sends or waits. A failure comes with the screen, which shows its cause.
func (c *invocation) act(request wire.Request) error { return c.actOr(request, c.Fail) }

// actOr is act, with what to do about a wait that was not met.
func (c *invocation) actOr(request wire.Request, notMet func(error)) error {
	request.Op = wire.OpAct
	if err := checkSteps(request); err != nil {
		return cli.Usagef("%v", err)
	}
	id, response, problem := c.call(request)
	if problem != nil && response.Text == nil {
		return problem
	}
	switch {
	case response.Outcome != "":
		problem = whyNotMet(request, response)
	case response.Status != nil && *response.Status == 0 && response.Step > 0:
		problem = nil
	}
	outcome := resultOf(id, response)
	if problem == nil {
		outcome.Success = true
		return report(c, outcome, textOf(request, response))
	}

	outcome.Error = withoutSecrets(problem.Error(), request)
	problem = errors.New(outcome.Error)
	if response.StepLimit > 0 {
		problem = &cli.ExitError{Status: drive.StatusTimeout, Err: problem}
	}
	if response.Status != nil && *response.Status != 0 {
		problem = &cli.ExitError{Status: *response.Status, Err: problem}
	}
	if response.Outcome == "" {
		notMet = c.Fail
	}
	notMet(problem)
	hasScreen := response.Text != nil && *response.Text != ""
	switch {
	case c.format != "text":
	case response.Diff != "":
		c.ShowDiff(response.Diff)
	case hasScreen:
		c.Show(strings.Split(*outcome.Screenshot, "\n"))
	}
	return report(c, outcome, "")
}

// checkSteps refuses what the host would, so that it is a usage error.
func checkSteps(request wire.Request) error {
	for _, step := range request.Steps {
		if err := step.Check(); err != nil {
			return err
		}
	}
	_, err := action.ParseMasks(request.Ignore, request.IgnoreWhere)
	return err
}

// looking returns the step of that name, or its twin for a regular expression.
func looking(name, text string, isRegex bool) action.Action {
	if isRegex {
		name += "-regex"
	}
	return action.New(name, text)
}

// selecting returns a step, after a where for it if there is a selector.
func selecting(selector *string, step action.Action) []action.Action {
	if selector == nil {
		return []action.Action{step}
	}
	return []action.Action{action.New("where", *selector), step}
}

func resultOf(id string, response wire.Response) actResult {
	outcome := actResult{result: result{SessionID: id}, ExitCode: response.ExitCode, Diff: response.Diff}
	if !strings.HasPrefix(response.Diff, "---") { // a line about the first difference comes before the diff
		outcome.Difference, outcome.Diff, _ = strings.Cut(response.Diff, "\n")
	}
	if response.Outcome != "" {
		outcome.waitResult = &waitResult{
			Found:   response.Outcome == wire.Met,
			Elapsed: response.Elapsed.Milliseconds(),
			Outcome: response.Outcome,
			Match:   response.Match,
			Groups:  response.Groups,
		}
	}
	if response.Text != nil {
		outcome.Screenshot = new(strings.TrimSuffix(*response.Text, "\n"))
	}
	return outcome
}

// textOf returns what a request that was met prints.
func textOf(request wire.Request, response wire.Response) string {
	switch {
	case request.Waits && request.Steps[0].Has(action.AwaitsEnd):
		return strconv.Itoa(*response.ExitCode)
	case request.Waits && request.Steps[0].Has(action.PrintsMatch):
		return *response.Match
	case response.Text != nil:
		return *response.Text
	}
	return ""
}

func withoutSecrets(message string, request wire.Request) string {
	var secrets secret.Set
	for _, step := range request.Steps {
		secrets.Add(step.Secret())
	}
	return secrets.Message(message)
}

// whyNotMet returns nil for a wait that was met.
func whyNotMet(request wire.Request, response wire.Response) error {
	if response.Outcome == wire.Met {
		return nil
	}
	what := awaited(request, response.Step)
	switch {
	case response.Outcome == wire.TimedOut:
		limit := cmp.Or(response.StepLimit, request.Timeout)
		return fmt.Errorf("timed out after %v, waiting for %s%s; the session is still open", limit, what, response.Remark)
	case response.Outcome == wire.Exited && response.ExitCode != nil:
		return fmt.Errorf("the program ended with status %d while ptyctl was waiting for %s%s", *response.ExitCode, what, response.Remark)
	}
	return errors.New("the program was killed while ptyctl was waiting for " + what)
}

// awaited says what the request was waiting for when it failed at that step.
func awaited(request wire.Request, step int) string {
	if !request.Waits {
		return fmt.Sprintf("step %d (%v)%s", step, request.Steps[step-1], request.Steps[step-1].At())
	}
	return request.Steps[len(request.Steps)-1].Awaited()
}
