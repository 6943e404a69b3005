package live

import (
	"context"
	"time"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
)

// An Account gathers the reasons of the waits in one context. Only the goroutine that waits may use it.
type Account struct {
	outer  *Account
	reason string
	since  time.Time
	isOver bool
	held   map[string]time.Duration // by reason
}

type accountKey struct{}

// WithAccount returns a context whose waits give their reasons to a new account, as well as to any that it has.
func WithAccount(ctx context.Context) (context.Context, *Account) {
	account := &Account{outer: accountOf(ctx), held: map[string]time.Duration{}}
	return context.WithValue(ctx, accountKey{}, account), account
}

// WithoutAccount returns a context for another goroutine, whose waits give their reasons to nobody.
func WithoutAccount(ctx context.Context) context.Context {
	return context.WithValue(ctx, accountKey{}, (*Account)(nil))
}

// accountOf returns nil if nobody asks for the reasons.
func accountOf(ctx context.Context) *Account {
	account, _ := ctx.Value(accountKey{}).(*Account)
	return account
}

func (a *Account) note(v state.Verdict) {
	for ; a != nil; a = a.outer {
		now := time.Now()
		if a.reason != "" && !a.isOver {
			a.held[a.reason] += now.Sub(a.since)
		}
		a.reason = v.Reason
		a.isOver = v.IsOver
		a.since = now
	}
}

// Why returns the last reason, and the one that held things up for longest, if that is worth a mention.
func (a *Account) Why() trace.Why {
	if a == nil {
		return trace.Why{}
	}
	a.note(state.Verdict{IsOver: a.isOver, Reason: a.reason})
	why := trace.Why{Reason: a.reason}
	for reason, held := range a.held {
		if held >= time.Millisecond && held > a.held[why.WaitedFor] {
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

// Note gives a verdict to the accounts of a context, if it has any.
func Note(ctx context.Context, v state.Verdict) { accountOf(ctx).note(v) }
