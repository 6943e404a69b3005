package ask

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
)

// A program identifies a started Claude Code. The zero value means that none has been started.
type program struct {
	pid     int
	started time.Time
	config  string
}

// process reads the current content of Claude Code's process file.
func (p program) process() transcript.Process {
	if p.pid == 0 {
		return transcript.Process{}
	}
	return transcript.FindProcess(p.config, p.pid, p.started)
}

// runKept runs in the session that Keep names, and leaves the session open. Concurrent runs in one session are serialized.
func runKept(ctx context.Context, opts Options) (*Result, error) {
	sessions, err := client.Open(folder.Default())
	if err != nil {
		return nil, err
	}
	release, err := sessions.Reserve(ctx, opts.Keep)
	if err != nil {
		return nil, err
	}
	defer release()
	return retryWithoutPlugin(opts, func(r *run) (*Result, error) {
		if r.lacksPlugins {
			if err := sessions.Kill(r.Keep); err != nil {
				return nil, err
			}
		}
		return r.askKept(ctx, &keptSession{client: sessions, id: r.Keep})
	})
}

// askKept is the part of runKept that runs while the session is reserved.
func (r *run) askKept(ctx context.Context, kept *keptSession) (*Result, error) {
	r.terminal = kept
	if err := r.open(ctx, kept); err != nil {
		return nil, err
	}
	end, err := r.converse(ctx, kept)
	result := r.conclude(end, err)
	if end == commandRan && !result.IsError && r.view.isAsking() {
		err = r.closePanel(ctx)
	}
	return result, err
}

// closePanel closes the panel of a command such as /cost, which would otherwise block the next prompt.
func (r *run) closePanel(ctx context.Context) error {
	if err := r.terminal.Act(ctx, keyStep("Escape")); err != nil {
		return err
	}
	_, err := r.pollUntil(ctx, maxKeyEffect, r.showsBox)
	return err
}

// open rejoins the session, or starts it if there is none.
func (r *run) open(ctx context.Context, kept *keptSession) error {
	info, err := kept.client.Describe(r.Keep)
	isNew := wire.IsClass(err, wire.NoSession)
	switch {
	case isNew && r.Await:
		return refusef("there is no session %s; start it with a prompt", r.Keep)
	case isNew:
		return r.launch(ctx, kept.client)
	case err != nil:
		return err
	}
	if err := r.rejoin(info, kept.client); err != nil {
		return err
	}
	if err := kept.awaitReaction(ctx); err != nil || !r.Trust || r.Await {
		return err
	}
	r.refresh(ctx)
	if !r.asksTrust() {
		return nil
	}
	// The waiting Claude Code has an earlier call's prompt as its argument, and would send that prompt first.
	if err := kept.client.Kill(r.Keep); err != nil {
		return err
	}
	*kept = keptSession{client: kept.client, id: kept.id}
	r.Args = r.startFlags // this call may have omitted the flags
	*r = run{Options: r.Options, terminal: kept}
	return r.launch(ctx, kept.client)
}

// converse sends the prompt or the reply if it has not been sent yet, and waits for the end of the turn.
func (r *run) converse(ctx context.Context, kept *keptSession) (ending, error) {
	if r.mustSubmit {
		if end, err := r.submitPrompt(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
	}
	if r.Reply.IsGiven() {
		if end, err := r.sendReply(ctx); end != noEnding || err != nil {
			return end, err
		}
	}
	end, err := r.awaitEnd(ctx)
	status := r.terminal.Report()
	if end != turnEnded || reportsCall(status) || r.view.isAsking() || !r.usesTranscript() {
		return end, err
	}
	// While Claude Code keeps running, its transcript can lag behind the end of the turn.
	for start := time.Now(); ctx.Err() == nil; pause(ctx, catchUpEvery) {
		r.readTranscript()
		if f := r.gather(status, 0); f.isRecorded || time.Since(start) >= f.maxLag() {
			break
		}
	}
	return end, err
}

// launch starts Claude Code under a new host.
func (r *run) launch(ctx context.Context, sessions hostClient) error {
	spec, err := r.prepare(ctx, sessions.FilesDir(r.Keep))
	if err == nil {
		r.mustSubmit = !fitsArgument(r.Prompt)
		r.program = program{started: time.Now(), config: transcript.Config(r.Dir)}
		_, r.program.pid, err = sessions.Launch(client.Options{Spec: spec, ID: r.Keep, Scrollback: Scrollback, TTL: keptFor})
	}
	if err != nil {
		r.plugin.Remove()
	}
	return err
}

// rejoin continues a conversation that an earlier call started.
func (r *run) rejoin(info client.Info, sessions hostClient) error {
	if err := r.checkSession(info, sessions); err != nil {
		return err
	}
	if info.State == client.Unresponsive {
		return refusef("session %s does not respond, or another release of claude-pipe started it; remove it with --end, and ask again", r.Keep)
	}
	if info.State != client.Running {
		return refusef("session %s is %s; remove it with --end, and ask again", r.Keep, info.State)
	}
	started, err := cmdline.Read(flagsOf(info))
	if err != nil {
		return err
	}
	r.Conversation = cmdline.Conversation{ID: started.ID, Resumed: true}
	r.mustSubmit = !r.Await
	r.hasJoined = true
	r.Dir = info.Dir
	r.program = program{pid: info.Pid, started: info.Created, config: transcript.Config(info.Dir)}
	r.process = r.program.process()
	r.follow()
	return nil
}

// checkSession refuses a session whose program, flags or folder do not match this call.
func (r *run) checkSession(info client.Info, sessions hostClient) error {
	if !r.runsClaude(info.Args) {
		return refusef("session %s runs %q, not claude; choose another name", r.Keep, info.Command)
	}
	r.plugin = plugin.Open(sessions.FilesDir(r.Keep))
	r.startFlags = flagsOf(info)
	if r.plugin.IsInstalled() {
		r.startFlags = r.plugin.Flags()
	}
	makesClaudeAct := r.Prompt != "" || r.Reply.IsGiven() || r.Policy != ""
	limits := cmdline.LimitsPermissions(r.Args) || r.GrantsAsPrint && makesClaudeAct
	if err := cmdline.Compare(r.Args, r.startFlags, limits); err != nil {
		return refusef("nothing was sent: session %s was started with other flags: %v; give the same flags, "+
			"give neither flags nor -p, or end it with --end", r.Keep, err)
	}
	if (makesClaudeAct || r.Dir != "") && !sameFolder(cmp.Or(r.Dir, "."), info.Dir) {
		return refusef("nothing was sent: session %s works in another folder, %s; name that folder with --cwd, "+
			"choose another name, or end it with --end", r.Keep, info.Dir)
	}
	return nil
}

// runsClaude reports whether a command line runs Claude Code, under its usual name or a name given by --claude.
func (r *run) runsClaude(args []string) bool {
	if len(args) == 0 {
		return false
	}
	isOurOwn := len(args) > 1 && args[1] == "--verbose" && slices.Contains(args, "--session-id")
	return filepath.Base(args[0]) == "claude" || args[0] == cmdline.Executable(r.Claude) || isOurOwn
}

// flagsOf returns the arguments of a session's Claude Code up to "--". Only the first prompt can follow "--".
func flagsOf(info client.Info) []string {
	args := info.Args[1:]
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}
