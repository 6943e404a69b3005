package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
)

// rules runs the rules of a run, concurrently with the steps.
type rules struct {
	all    []action.Rule
	driver *Driver
	steps  *Sequence
	stop   context.CancelFunc
	done   chan struct{}
	// failed is cancelled when a rule ends the run, with the rule's error as its cause.
	failed context.Context
	// active names the rule whose steps are running, or is nil.
	active atomic.Pointer[string]

	// These belong to the goroutine until done is closed.
	fired   []int  // how often each rule has fired
	pending string // the step that was running when the goroutine stopped
}

// startRules carries out the rules in a goroutine, which ends with ctx, the session or finish.
func startRules(ctx context.Context, d *Driver, all []action.Rule, style Style) *rules {
	ctx, stop := context.WithCancel(ctx)
	failed, fail := context.WithCancelCause(context.Background())
	r := &rules{
		all:    all,
		driver: d,
		steps:  d.Sequence(style),
		stop:   stop,
		done:   make(chan struct{}),
		failed: failed,
		fired:  make([]int, len(all)),
	}
	r.steps.runner.ForRule = true
	go func() {
		defer close(r.done)
		if err := r.follow(ctx); err != nil {
			fail(err)
		}
	}()
	return r
}

// follow runs the rule for each trigger, and returns the first rule failure, if any.
func (r *rules) follow(ctx context.Context) error {
	for {
		next, err := r.driver.Terminal.NextTrigger(ctx)
		if err != nil {
			return nil // the run is ending for another reason
		}
		r.driver.records.trace.Rule(r.name(next))
		if r.all[next].Fails() {
			return r.appeared(next)
		}
		r.fired[next]++
		if err := r.take(ctx, next); err != nil {
			return err
		}
	}
}

func (r *rules) name(index int) string { return r.driver.records.Name(r.all[index].On) }

// take runs a rule's steps. It stops as soon as a fatal trigger is raised, even in the middle of a step.
func (r *rules) take(ctx context.Context, index int) error {
	ctx, cancel := r.driver.Terminal.UntilFatal(ctx)
	defer cancel()
	r.steps.rule = r.name(index)
	r.active.Store(new(r.steps.rule))
	defer r.active.Store(nil)
	r.steps.count = 0
	r.steps.runner.StepLimit = 0
	failure, hasFailed := errors.AsType[*StepError](r.steps.Take(ctx, r.all[index].Steps))
	if !hasFailed {
		return nil
	}
	if errors.Is(failure, input.ErrNotAsked) {
		r.driver.Terminal.Rearm(index)
		r.fired[index]--
		r.steps.runner.Notice(failure.Step, fmt.Sprintf("%v, so the rule %s was skipped this time; if its text occurs twice in one question, give a longer text", failure.Err, r.steps.rule))
		return nil
	}
	_, exited := r.driver.Terminal.Status()
	ended := errors.Is(failure, live.ErrEnded)
	captureEnded := ended && !exited
	_, isExit := errors.AsType[*action.Exit](failure)
	switch {
	case isExit:
	case ctx.Err() != nil || captureEnded:
		r.pending = fmt.Sprintf("%s of %s", failure.name, r.steps.rule)
		return nil
	case ended && !failure.Step.IsWait():
		return nil
	}
	return Failure(fmt.Errorf("%s%s of the rule %s: %w", failure.name, failure.Step.At(), r.steps.rule, failure.Err))
}

func (r *rules) appeared(index int) error {
	return Failure(fmt.Errorf("the text of %s%s appeared", r.name(index), r.all[index].On.At()))
}

// finish returns when the rules have stopped.
func (r *rules) finish() {
	select {
	case <-r.driver.Terminal.Ended(): // each step returns by itself, and a wait that has not matched fails
		<-r.done
	default:
	}
	r.stop()
	<-r.done
}

func (r *rules) hasStopped() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// advice says why a rule that seems meant for the question did not answer it, or returns "".
func (r *rules) advice(question string) string {
	for i, rule := range r.all {
		switch exactly, ignoringCase := rule.Matches(question); {
		case exactly && rule.FiresOnce() && r.hasStopped() && r.fired[i] > 0:
			return "the --once rule for that text has already fired, so its answer may have been rejected; check the answer, or add another --once rule"
		case ignoringCase && !exactly && !rule.Fails():
			return fmt.Sprintf("%s does not match, because matching is case-sensitive", r.name(i))
		}
	}
	return ""
}

// summary returns a suffix for a message, which lists the rules that fired. It is "" until the rules have stopped.
func (r *rules) summary() string {
	if !r.hasStopped() {
		return ""
	}
	var fired []string
	for i, count := range r.fired {
		if count > 0 {
			fired = append(fired, fmt.Sprintf("%s (%d×)", r.name(i), count))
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

// RuleFailure returns why a rule has ended the run, or nil. A --fail-on counts as soon as a frame shows its text.
func (d *Driver) RuleFailure() error {
	if err := context.Cause(d.rules.failed); err != nil {
		return err
	}
	if index, raised := d.Terminal.FatalTrigger(); raised {
		return d.rules.appeared(index)
	}
	return nil
}

// RuleHasCheckedExit reports whether a rule's check-exit step has passed. Call it after End.
func (d *Driver) RuleHasCheckedExit() bool { return d.rules.steps.HasCheckedExit() }

// ActiveRule returns the rule whose steps are running, or "". Other input waits for that rule.
func (d *Driver) ActiveRule() string {
	if rule := d.rules.active.Load(); rule != nil {
		return *rule
	}
	return ""
}

// UntilRuleFails returns a context that is also cancelled when a rule ends the run, with the rule's error as its cause.
func (d *Driver) UntilRuleFails(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(d.rules.failed, func() { cancel(context.Cause(d.rules.failed)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
