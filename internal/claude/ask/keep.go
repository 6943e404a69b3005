package ask

import (
	"context"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
)

// runKept asks in the session that Keep names, and leaves it open. Calls for one session take turns.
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

// askKept is runKept, once the session is reserved.
func (r *run) askKept(ctx context.Context, sessions hostClient) (*Result, error) {
	kept := &keptSession{client: sessions, id: r.Keep}
	r.terminal = kept
	if err := r.open(ctx, kept); err != nil {
		return nil, err
	}
	end, err := r.converse(ctx, kept)
	return r.conclude(end, err), err
}

// open rejoins the session, or starts it if there is none.
func (r *run) open(ctx context.Context, kept *keptSession) error {
	info, err := kept.client.Describe(r.Keep)
	isNew := wire.IsClass(err, wire.NoSession)
	switch {
	case isNew && r.Await:
		return refusef("there is no session %s to wait in; start it with a prompt", r.Keep)
	case isNew:
		return r.launch(kept.client)
	case err != nil:
		return err
	}
	if err := r.rejoin(info); err != nil {
		return err
	}
	return kept.awaitReaction(ctx)
}

// converse types the prompt if that is still to do, and waits for the end of the turn.
func (r *run) converse(ctx context.Context, kept *keptSession) (ending, error) {
	if r.mustType {
		if end, err := r.typePrompt(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
	}
	end, err := r.awaitEnd(ctx)
	if end == turnEnded {
		r.awaitTranscript(ctx)
	}
	return end, err
}

// launch starts Claude Code under a new host.
func (r *run) launch(sessions hostClient) error {
	spec, err := r.prepare()
	if err != nil {
		return err
	}
	if fitsArgument(r.Prompt) {
		spec.Args = withPrompt(spec.Args, r.Prompt)
	} else {
		r.mustType = true
	}
	_, _, err = sessions.Launch(client.Options{Spec: spec, ID: r.Keep, Scrollback: Scrollback, TTL: keptFor})
	return err
}

// rejoin takes up a conversation that an earlier call has started.
func (r *run) rejoin(info client.Info) error {
	args := info.Args
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end] // the rest is the first prompt
	}
	runsClaude := len(args) > 0 && (args[0] == "claude" || strings.HasSuffix(args[0], "/claude"))
	hasOurFlags := strings.Contains(strings.Join(args, "\x00"), strings.Join(r.Args, "\x00"))
	isInOurFolder := r.Dir == "" || sameFolder(r.Dir, info.Dir)
	switch {
	case !runsClaude:
		return refusef("session %s runs %q, not claude; choose another name", r.Keep, info.Command)
	case info.State != client.Running:
		return refusef("session %s is %s; end it with ptyctl -s %[1]s kill, and ask again", r.Keep, info.State)
	case !hasOurFlags || !isInOurFolder:
		return refusef("session %s was started with other flags, or in another folder; "+
			"drop them, or end it with ptyctl -s %[1]s kill", r.Keep)
	}
	started, err := readArgs(args[1:])
	if err != nil {
		return err
	}
	r.conversation = conversation{id: started.id, resumed: true}
	r.mustType = !r.Await
	r.Dir = info.Dir
	r.follow()
	return nil
}

// awaitTranscript waits for the transcript to have the turn, which a Claude Code that stays open does not hurry to write.
func (r *run) awaitTranscript(ctx context.Context) {
	progress := r.terminal.Progress()
	reportsQuestion := progress.State == screen.Blocked && (progress.Kind == "permission" || progress.Kind == "question")
	if reportsQuestion || r.view.isAsking() || !r.usesTranscript() {
		return
	}
	start := time.Now()
	for ctx.Err() == nil {
		r.readTranscript()
		if r.isRecorded() || time.Since(start) >= r.maxLag() {
			return
		}
		pause(ctx, catchUpEvery)
	}
}
