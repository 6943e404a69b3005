package capture

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/session"
)

// Rules carries out a plan's rules, beside whatever else is done with the session.
type Rules struct {
	all     []action.Rule
	session *session.Session
	stop    context.CancelFunc
	done    chan struct{}

	// These belong to the goroutine until done is closed.
	fired   []int  // how often each rule has fired
	pending string // the step that it was taking when it stopped
	failure error
}

// Alerts returns what a session must look out for, from its start.
func Alerts(rules []action.Rule) (alerts []session.Alert) {
	for _, rule := range rules {
		alerts = append(alerts, session.Alert{Pattern: rule.Pattern, Fatal: rule.Fails()})
	}
	return alerts
}

// StartRules carries out the rules in a goroutine, and calls fail when one ends
// the run. The caller must call Finish.
func StartRules(ctx context.Context, runner *action.Runner, all []action.Rule, fail func(error)) *Rules {
	ctx, stop := context.WithCancel(ctx)
	r := &Rules{
		all:     all,
		session: runner.Session,
		stop:    stop,
		done:    make(chan struct{}),
		fired:   make([]int, len(all)),
	}
	runner.ForRule = true
	go func() { // ends with ctx or the session
		defer close(r.done)
		r.failure = r.follow(ctx, runner)
		if r.failure != nil {
			fail(r.failure)
		}
	}()
	return r
}

// follow answers each alert with its rule, and returns the failure of one, if any.
func (r *Rules) follow(ctx context.Context, runner *action.Runner) error {
	for {
		next, err := r.session.NextAlert(ctx)
		if err != nil {
			return nil // the run is ending for a reason of its own
		}
		rule := r.all[next]
		if rule.Fails() {
			return appeared(rule)
		}
		r.fired[next]++
		if err := r.take(ctx, runner, rule); err != nil {
			return err
		}
	}
}

// take takes a rule's steps. It stops as soon as a fatal alert is raised, even in the middle of a step.
func (r *Rules) take(ctx context.Context, runner *action.Runner, rule action.Rule) error {
	ctx, cancel := r.session.UntilFatal(ctx)
	defer cancel()
	for _, step := range rule.Steps {
		_, err := runner.Run(ctx, step)
		_, exited := r.session.Status()
		ended := errors.Is(err, session.ErrEnded)
		wasCut := ended && !exited
		switch {
		case ctx.Err() != nil || wasCut:
			r.pending = fmt.Sprintf("%v of %v", step, rule.On)
			return nil
		case ended && !step.IsWait():
			return nil
		case err != nil:
			return Failure(fmt.Errorf("%v of the rule %v: %w", step, rule.On, err))
		}
	}
	return nil
}

func appeared(rule action.Rule) error {
	return Failure(fmt.Errorf("the text of %v has appeared", rule.On))
}

// Finish stops the rules, and returns the failure of one, if any. The text of a
// --fail-on counts even if it is only in the last frame.
func (r *Rules) Finish() error {
	select {
	case <-r.session.Ended(): // each step ends by itself, and a wait that is not met then fails
		<-r.done
	default:
	}
	r.stop()
	<-r.done
	if r.failure != nil {
		return r.failure
	}
	if index, raised := r.session.FatalAlert(); raised {
		return appeared(r.all[index])
	}
	return nil
}

// Summary says which rules have fired, as the end of a message. Call it after Finish.
func (r *Rules) Summary() string {
	var fired []string
	for i, count := range r.fired {
		if count > 0 {
			fired = append(fired, fmt.Sprintf("%v (%d×)", r.all[i].On, count))
		}
	}
	switch {
	case len(r.all) == 0:
		return ""
	case len(fired) == 0:
		return "; no rule has fired"
	case r.pending != "":
		return "; rules fired: " + strings.Join(fired, ", ") + "; still at " + r.pending
	}
	return "; rules fired: " + strings.Join(fired, ", ")
}
