package main

import (
	"context"
	"io"
	"time"

	"terminal-capture/internal/claude"
)

// copyPatience is how long /copy may take before the screen's own text is used.
const copyPatience = 3 * time.Second

// follow reads screens until the run is over.
func (o *options) follow(in io.Reader, out *output) error {
	follower := claude.Follower{Options: o.claudeOptions(), Resumed: o.Resumed, LastOnly: o.Last || o.Format != "text" || o.SessionID != nil}
	if o.Turns != nil {
		follower.Turns = *o.Turns
	} else if !o.Follow {
		follower.Turns = 1
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	screens := make(chan *claude.Conversation)
	go func() { // a read cannot be interrupted, so at worst this ends with the process
		cancel(eachScreen(out.env, in, func(record []byte) error {
			select {
			case screens <- claude.Parse(record):
			case <-ctx.Done():
			}
			return ctx.Err()
		}))
	}()

	last := claude.Parse(nil).Report(follower.Options)
	var deadline <-chan time.Time
	for {
		select {
		case <-deadline:
			return out.finish(last)
		case <-ctx.Done():
			if err := context.Cause(ctx); err != ctx.Err() { //nolint:errorlint // a plain cancel is the end of the input
				out.env.Fail(err)
			}
			return out.finish(last)
		case screen := <-screens:
			report, over := follower.Next(screen)
			switch {
			case over && o.Copy && screen.ExpectsCopy():
				if last = report; deadline == nil {
					deadline = time.After(copyPatience)
				}
			case deadline != nil && report.IsError: // a glimpse of /copy at work
			case over:
				return out.finish(report)
			default:
				last = report
				if err := out.update(report); err != nil {
					return err
				}
			}
		}
	}
}
