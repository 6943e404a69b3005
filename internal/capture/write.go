package capture

import (
	"context"

	"terminal-capture/internal/pty/live"
)

// startWriting starts a goroutine that writes snapshots if they are wanted; the terminal itself copies raw bytes
// to the output. If the output fails, the goroutine calls fail. The returned function waits for the last write.
func (r *run) startWriting(ctx context.Context, fail func(error)) (flush func() error) {
	written := make(chan error, 1)
	go func() {
		err := r.write(ctx)
		if err != nil {
			fail(err)
		}
		written <- err
	}()
	return func() error { return <-written }
}

// write returns when all output has been written.
func (r *run) write(ctx context.Context) error {
	if r.Snapshots {
		// A run that is interrupted still writes its last snapshot.
		err := r.driver.Terminal.Follow(context.WithoutCancel(ctx), r.Interval, true, r.writeSnapshot)
		if err != nil {
			return err
		}
	}
	<-r.driver.Terminal.Drained()
	return r.driver.Terminal.OutputErr()
}

func (r *run) writeSnapshot(_ live.Frame, snapshot []byte) error {
	_, err := r.Output.Write(append(snapshot, 0))
	return err
}
