package main

import (
	"context"
	"io"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/cli"
)

// copyTimeout is how long /copy may take before the screen's own text is used.
// The answer is complete by then, and a release may never send the clipboard.
const copyTimeout = 3 * time.Second

// follow reads screens until the run is over. With waitForCopy, it then waits
// for the answer's Markdown, if /copy is about to send that.
func follow(in io.Reader, out *output, follower *claude.Follower, waitForCopy bool) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	screens, readEnded := parseScreens(ctx, out.env, in)

	last := claude.Parse(nil).Report(follower.Options) // says that the input is empty
	var copyDeadline <-chan time.Time
	for {
		select {
		case <-copyDeadline:
			return out.finish(last)
		case err := <-readEnded:
			out.env.Fail(err)
			return out.finish(last)
		case screen := <-screens:
			report, over := follower.Next(screen)
			switch {
			case over && waitForCopy && screen.ExpectsCopy():
				last = report
				if copyDeadline == nil {
					copyDeadline = time.After(copyTimeout)
				}
			case copyDeadline != nil && report.IsError:
				// The screen shows /copy at work. The answer stands.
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

// parseScreens sends each screen of the input, and then the error that ended it,
// or nil. Its goroutine ends with the input, or at the first screen after ctx is
// done. A read cannot be interrupted, so at worst it ends with the process.
func parseScreens(ctx context.Context, env *cli.Env, in io.Reader) (<-chan *claude.Conversation, <-chan error) {
	screens := make(chan *claude.Conversation)
	ended := make(chan error, 1)
	go func() {
		ended <- eachScreen(env, in, func(record []byte) error {
			select {
			case screens <- claude.Parse(record):
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	}()
	return screens, ended
}
