package live

import (
	"context"
	"time"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
)

// An Account collects the reasons that the waits in one context give, for the trace. Only the waiting goroutine may use it.
type Account struct {
	outer  *Account
	reason string
	since  time.Time
	isOver bool
	waited map[string]time.Duration // by reason
}

type accountKey struct{}

// WithAccount returns a context whose waits record their reasons in a new account, and also in the accounts of ctx.
func WithAccount(ctx context.Context) (context.Context, *Account) {
	account := &Account{outer: accountOf(ctx), waited: map[string]time.Duration{}}
	return context.WithValue(ctx, accountKey{}, account), account
}

// WithoutAccount returns a context for another goroutine, whose waits record no reasons.
func WithoutAccount(ctx context.Context) context.Context {
	return context.WithValue(ctx, accountKey{}, (*Account)(nil))
}

// accountOf returns the context's account, or nil.
func accountOf(ctx context.Context) *Account {
	account, _ := ctx.Value(accountKey{}).(*Account)
	return account
}

func (a *Account) note(v state.Verdict) {
	for ; a != nil; a = a.outer {
		now := time.Now()
		if a.reason != "" && !a.isOver {
			a.waited[a.reason] += now.Sub(a.since)
		}
		a.reason = v.Reason
		a.isOver = v.IsOver
		a.since = now
	}
}

// Why returns the last reason, and the reason that caused the longest delay, if that delay was at least 1 ms.
func (a *Account) Why() trace.Why {
	if a == nil {
		return trace.Why{}
	}
	a.note(state.Verdict{IsOver: a.isOver, Reason: a.reason})
	why := trace.Why{Reason: a.reason}
	for reason, waited := range a.waited {
		if waited >= time.Millisecond && waited > a.waited[why.WaitedFor] {
			why.WaitedFor = reason
		}
	}
	return why
}

// Await is Observe for a decision that gives its reasons.
func (t *Terminal) Await(ctx context.Context, wake WakeOn, decide func(state.Observation) state.Verdict) error {
	account := accountOf(ctx)
	return t.Observe(ctx, wake, func(o state.Observation) bool {
		v := decide(o)
		account.note(v)
		return v.IsOver
	})
}

// Note records a verdict in the accounts of a context, if it has any.
func Note(ctx context.Context, v state.Verdict) { accountOf(ctx).note(v) }
