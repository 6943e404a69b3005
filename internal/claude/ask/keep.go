package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
)

// keptFor is how long a kept session stays open without a call, as one of ptyctl's does.
const keptFor = 24 * time.Hour

// runKept asks in the session that Keep names, starts that if need be, and leaves it open.
func (r *run) runKept(ctx context.Context) (*Result, error) {
	sessions, err := client.Open(folder.Default())
	if err != nil {
		return nil, err
	}
	release, err := sessions.Reserve(ctx, r.Keep)
	if err != nil {
		return nil, err
	}
	defer release()
	return r.askKept(ctx, sessions)
}

func (r *run) askKept(ctx context.Context, sessions hosts) (*Result, error) {
	kept := &hosted{client: sessions, id: r.Keep}
	r.terminal = kept

	info, err := sessions.Describe(r.Keep)
	isNew := wire.IsClass(err, wire.NoSession)
	switch {
	case isNew && r.Await:
		return nil, &RefusedError{fmt.Errorf("there is no session %s to wait in; start it with a prompt", r.Keep)}
	case isNew:
		err = r.launch(sessions)
	case err == nil:
		if err = r.rejoin(info); err == nil {
			err = kept.awaitUptake(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	end := notYet
	if r.unsent {
		end, err = r.typePrompt(ctx, kept)
	}
	if err == nil && end == notYet {
		end, err = r.awaitEnd(ctx)
	}
	if err == nil && end == turnEnded {
		r.awaitRecord(ctx)
	}
	return r.conclude(end, err), err
}

func (r *run) launch(sessions hosts) error {
	spec, err := r.prepare()
	if err != nil {
		return err
	}
	if r.unsent = !fitsArgument(r.Prompt); !r.unsent {
		spec.Args = withPrompt(spec.Args, r.Prompt)
	}
	_, _, err = sessions.Launch(client.Options{Spec: spec, ID: r.Keep, Scrollback: Scrollback, TTL: keptFor})
	return err
}

// rejoin takes up a conversation that an earlier call has started.
func (r *run) rejoin(info client.Info) (err error) {
	args := info.Args
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	switch {
	case len(args) == 0 || !strings.HasSuffix("/"+args[0], "/claude"):
		return &RefusedError{fmt.Errorf("session %s runs %q, not claude; choose another name", r.Keep, info.Command)}
	case info.State != client.Running:
		return &RefusedError{fmt.Errorf("session %s is %s; end it with ptyctl -s %[1]s kill, and ask again", r.Keep, info.State)}
	case !strings.Contains(strings.Join(args, "\x00"), strings.Join(r.Args, "\x00")), r.Dir != "" && !sameFolder(r.Dir, info.Dir):
		return &RefusedError{fmt.Errorf("session %s was started with other flags, or in another folder; drop them, or end it with ptyctl -s %[1]s kill", r.Keep)}
	}
	if r.conversation, err = readArgs(args[1:]); err != nil {
		return err
	}
	r.resumed, r.unsent, r.Dir = true, !r.Await, info.Dir
	r.follow()
	return nil
}

// awaitRecord waits for the transcript, which a Claude Code that stays open does not hurry to write.
func (r *run) awaitRecord(ctx context.Context) {
	progress := r.terminal.Progress()
	isAsking := progress.State == screen.Blocked && (progress.Kind == "permission" || progress.Kind == "question")
	for start := time.Now(); !isAsking && !r.view.isAsking() && r.records.finder != nil; {
		r.readRecords()
		if r.recorded() || time.Since(start) >= r.lagPatience() || !pause(ctx, parseEvery/2) {
			return
		}
	}
}
