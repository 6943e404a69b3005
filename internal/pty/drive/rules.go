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

// rules carries out a run's rules, beside whatever else is done with the session.
type rules struct {
	all    []action.Rule
	driver *Driver
	steps  *Sequence
	stop   context.CancelFunc
	done   chan struct{}
	// failed ends when a rule ends the run, and has that as its cause.
	failed context.Context
	// atWork is the rule whose steps are being taken, or nil.
	atWork atomic.Pointer[string]

	// These belong to the goroutine until done is closed.
	fired   []int  // how often each rule has fired
	pending string // the step that it was taking when it stopped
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

// follow answers each trigger with its rule, and returns the failure of one, if any.
func (r *rules) follow(ctx context.Context) error {
	for {
		next, err := r.driver.Terminal.NextTrigger(ctx)
		if err != nil {
			return nil // the run is ending for a reason of its own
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

// take takes a rule's steps. It stops as soon as a fatal trigger is raised, even in the middle of a step.
func (r *rules) take(ctx context.Context, index int) error {
	ctx, cancel := r.driver.Terminal.UntilFatal(ctx)
	defer cancel()
	r.steps.rule = r.name(index)
	r.atWork.Store(new(r.steps.rule))
	defer r.atWork.Store(nil)
	r.steps.count = 0
	r.steps.runner.StepLimit = 0
	failure, hasFailed := errors.AsType[*StepError](r.steps.Take(ctx, r.all[index].Steps))
	if !hasFailed {
		return nil
	}
	if errors.Is(failure, input.ErrNotAsked) {
		r.driver.Terminal.Rearm(index)
		r.fired[index]--
		r.steps.runner.Notice(failure.Step, fmt.Sprintf("%v, so the rule %s was skipped this time", failure.Err, r.steps.rule))
		return nil
	}
	_, exited := r.driver.Terminal.Status()
	ended := errors.Is(failure, live.ErrEnded)
	wasCut := ended && !exited
	_, isExit := errors.AsType[*action.Exit](failure)
	switch {
	case isExit:
	case ctx.Err() != nil || wasCut:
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
	case <-r.driver.Terminal.Ended(): // each step ends by itself, and a wait that is not met then fails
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

// advice says why a rule that was meant for a question has not answered it, or is "".
func (r *rules) advice(question string) string {
	for i, rule := range r.all {
		switch exactly, ignoringCase := rule.Matches(question); {
		case exactly && rule.FiresOnce() && r.hasStopped() && r.fired[i] > 0:
			return "the program asked again, so it may have rejected the answer; check the answer, or add a second --once rule"
		case ignoringCase && !exactly:
			return fmt.Sprintf("%s does not match, because matching is case-sensitive", r.name(i))
		}
	}
	return ""
}

// summary says which rules have fired, as the end of a message. It is "" until they have stopped.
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

// RuleFailure returns why a rule has ended the run, or nil. The text of a --fail-on counts from the frame that has it.
func (d *Driver) RuleFailure() error {
	if err := context.Cause(d.rules.failed); err != nil {
		return err
	}
	if index, raised := d.Terminal.FatalTrigger(); raised {
		return d.rules.appeared(index)
	}
	return nil
}

// RuleHasCheckedExit reports whether a rule has found the program's exit status right. Call it after End.
func (d *Driver) RuleHasCheckedExit() bool { return d.rules.steps.HasCheckedExit() }

// ActiveRule returns the rule whose steps are being taken, which holds other input back, or "".
func (d *Driver) ActiveRule() string {
	if rule := d.rules.atWork.Load(); rule != nil {
		return *rule
	}
	return ""
}

// UntilRuleFails returns a context that also ends when a rule ends the run, with that as its cause.
func (d *Driver) UntilRuleFails(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(d.rules.failed, func() { cancel(context.Cause(d.rules.failed)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
