package ask

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
)

// A keptProgram is the Claude Code of a kept session. The zero value is none.
type keptProgram struct {
	pid     int
	started time.Time
	config  string
}

// process returns what it says of itself now.
func (p keptProgram) process() transcript.Process {
	if p.pid == 0 {
		return transcript.Process{}
	}
	return transcript.FindProcess(p.config, p.pid, p.started)
}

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
	return r.askKept(ctx, &keptSession{client: sessions, id: r.Keep})
}

// askKept is runKept, once the session is reserved.
func (r *run) askKept(ctx context.Context, kept *keptSession) (*Result, error) {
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
		return refusef("there is no session %s; start it with a prompt", r.Keep)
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

// converse sends the prompt or the reply if that is still to do, and waits for the end of the turn.
func (r *run) converse(ctx context.Context, kept *keptSession) (ending, error) {
	if r.mustType {
		if end, err := r.typePrompt(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
	}
	if r.Reply.IsGiven() {
		if end, err := r.sendReply(ctx); end != noEnding || err != nil {
			return end, err
		}
		if err := kept.awaitReaction(ctx); err != nil {
			return noEnding, err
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
	args := r.Args
	if r.GrantsAsPrint {
		args = cmdline.Asking(args, r.Dir)
	}
	spec, err := r.prepare(args)
	if err != nil {
		return err
	}
	r.mustType = !fitsArgument(r.Prompt)
	started := time.Now()
	_, pid, err := sessions.Launch(client.Options{Spec: spec, ID: r.Keep, Scrollback: Scrollback, TTL: keptFor})
	r.program = keptProgram{pid: pid, started: started, config: transcript.Config(r.Dir)}
	return err
}

// rejoin takes up a conversation that an earlier call has started.
func (r *run) rejoin(info client.Info) error {
	if err := r.checkSession(info); err != nil {
		return err
	}
	if info.State != client.Running {
		return refusef("session %s is %s; remove it with --end, and ask again", r.Keep, info.State)
	}
	started, err := cmdline.Read(flagsOf(info))
	if err != nil {
		return err
	}
	r.Conversation = cmdline.Conversation{ID: started.ID, Resumed: true}
	r.mustType = !r.Await
	r.Dir = info.Dir
	r.program = keptProgram{pid: info.Pid, started: info.Created, config: transcript.Config(info.Dir)}
	r.process = r.program.process()
	r.follow()
	return nil
}

// checkSession refuses a session that is not the one that the call describes.
func (r *run) checkSession(info client.Info) error {
	if !r.runsClaude(info.Args) {
		return refusef("session %s runs %q, not claude; choose another name", r.Keep, info.Command)
	}
	if err := cmdline.Compare(r.Args, flagsOf(info)); err != nil {
		return refusef("session %s was started with other flags: %v; give the same ones or none, or end it with --end", r.Keep, err)
	}
	if r.Dir != "" && !sameFolder(r.Dir, info.Dir) {
		return refusef("session %s was started in another folder, %s; drop --cwd, or end it with --end", r.Keep, info.Dir)
	}
	return nil
}

// runsClaude reports whether a command line is Claude Code's, under its own name or one that --claude has given.
func (r *run) runsClaude(args []string) bool {
	if len(args) == 0 {
		return false
	}
	isOurOwn := len(args) > 1 && args[1] == "--verbose" && slices.Contains(args, "--session-id")
	return filepath.Base(args[0]) == "claude" || args[0] == cmdline.Executable(r.Claude) || isOurOwn
}

// flagsOf returns the arguments of a session's Claude Code. After "--" is only its first prompt.
func flagsOf(info client.Info) []string {
	args := info.Args[1:]
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// awaitTranscript waits for the transcript to have the turn, which a Claude Code that stays open does not hurry to write.
func (r *run) awaitTranscript(ctx context.Context) {
	status := r.terminal.Progress()
	reportsCall := status.State == screen.Blocked && isAboutCall(status.Kind)
	if reportsCall || r.view.isAsking() || !r.usesTranscript() {
		return
	}
	start := time.Now()
	for ctx.Err() == nil {
		r.readTranscript()
		if f := r.gather(status, 0); f.isRecorded || time.Since(start) >= f.maxLag() {
			return
		}
		pause(ctx, catchUpEvery)
	}
}
