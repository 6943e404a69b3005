package main

import (
	"fmt"
	"strings"

	"terminal-capture/internal/host/client"
)

type cleanupCommand struct {
	All bool `help:"Kill the live sessions too."`
	confirmation
}

type cleanupResult struct {
	result
	Removed     []string `json:"removed"`
	WouldRemove []string `json:"would_remove,omitzero"` // in a dry run

	Cleaned  int              `json:"sessions_cleaned"`
	Failed   int              `json:"sessions_failed"`
	Failures []cleanupFailure `json:"failures"`
}

type cleanupFailure struct {
	Session string `json:"session"`
	Error   string `json:"error"`
}

func (o *cleanupCommand) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	chosen := []string{}
	for _, info := range infos {
		if o.removes(info.State) {
			chosen = append(chosen, info.ID)
		}
	}
	outcome := cleanupResult{result: result{Success: true}, Removed: []string{}, Failures: []cleanupFailure{}}
	if o.DryRun {
		outcome.DryRun = true
		outcome.WouldRemove = chosen
		return report(c, outcome, strings.Join(chosen, "\n"))
	}

	killed, failures := c.sessions.KillAll(chosen)
	outcome.Removed = append(outcome.Removed, killed...)
	outcome.Cleaned = len(killed)
	outcome.Failed = len(failures)
	for _, failure := range failures {
		c.Fail(fmt.Errorf("session %s: %w", failure.ID, failure.Err))
		outcome.Success = false
		outcome.Error = failure.Err.Error()
		outcome.Failures = append(outcome.Failures, cleanupFailure{Session: failure.ID, Error: failure.Err.Error()})
	}
	return report(c, outcome, strings.Join(killed, "\n"))
}

// removes reports whether a session in that state goes. agent-tui also removes one whose program has ended.
func (o *cleanupCommand) removes(state client.State) bool {
	if o.All || state == client.Dead {
		return true
	}
	return state == client.Exited && runsAsAgentTUI()
}
