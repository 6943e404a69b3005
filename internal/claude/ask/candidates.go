package ask

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
)

// candidates finds the turns in Claude Code's transcripts that may be this run's. The zero value finds none.
type candidates struct {
	cmdline.Conversation
	finder *transcript.Finder
	dir    string
	prompt string
	// mayBeCleared means that /clear may have changed the session's id, and this release does not report the new id.
	mayBeCleared bool

	turns []*transcript.Turn
	// isPinned means that turns has the turn whose call this run replied to, and must not change with the screen.
	isPinned bool
	whyNone  error // the reason to give if turns is empty
}

// newCandidates must be called before the prompt is sent, so that no earlier turn is mistaken for this run's
// turn. Without a prompt, the candidate is the last turn of the session, whenever that turn began.
func (r *run) newCandidates() candidates {
	c := candidates{Conversation: r.Conversation, dir: cmp.Or(r.Dir, "."), prompt: r.Prompt}
	if r.hasJoined {
		c.follow(r.process)
	}
	id := c.ID
	if c.Resumed && r.Prompt != "" || c.mayBeCleared {
		id = "" // any session: see mayBeOurs
	}
	c.finder = transcript.NewFinder(transcript.Projects(r.Dir), id)
	c.finder.LeaveCommands = r.LeaveBackground
	if r.Prompt != "" {
		c.finder.Mark()
	} else if id == "" {
		c.finder.Since = r.program.started
	}
	return c
}

// follow adopts a kept session's current id. A release whose process file has no status does not update the id in that file.
func (c *candidates) follow(process transcript.Process) {
	saysID := process.Status != ""
	if saysID && c.Resumed {
		c.ID = process.SessionID
	}
	c.mayBeCleared = c.Resumed && !saysID
}

// readTranscript updates the candidates and, for a kept session, the process status.
func (r *run) readTranscript() {
	if r.Keep != "" {
		r.process = r.program.process()
		r.candidates.follow(r.process)
	}
	switch {
	case r.candidates.finder == nil:
		// The transcript is not used.
	case r.Await:
		r.candidates.findShown(r.view.last)
	default:
		r.candidates.findPrompt()
	}
}

// findPrompt finds the turns that have this run's prompt.
func (c *candidates) findPrompt() {
	turns, err := c.finder.Find()
	c.whyNone = cmp.Or(err, exact.ErrNoTurn)
	c.turns = slices.DeleteFunc(turns, func(turn *transcript.Turn) bool { return !c.mayBeOurs(turn) })
}

// findShown finds the turn that the screen ends with, for a run that has sent no prompt.
func (c *candidates) findShown(shown claude.Report) {
	if c.ID == "" {
		c.whyNone = errors.New("the transcript of this session cannot be identified")
		return
	}
	turns, err := c.finder.Find()
	c.whyNone = cmp.Or(err, exact.ErrNoTurn)
	if c.isPinned {
		return
	}
	c.turns = nil
	turns = slices.DeleteFunc(turns, func(turn *transcript.Turn) bool { return !c.isOfSession(turn) })
	slices.SortStableFunc(turns, func(a, b *transcript.Turn) int { return strings.Compare(a.Opening.Timestamp, b.Opening.Timestamp) })
	if turn := exact.ShownTurn(turns, shown); turn != nil {
		c.turns = []*transcript.Turn{turn}
	}
}

// mayBeOurs reports whether a turn may be this run's, judging by the entry of its prompt:
//
//	{"type":"user","sessionId":"1111…","cwd":"/project","version":"2.1.358","message":{"content":"Where?"}}
//
// The entry must have this run's text and session id. If Claude Code chooses the session, as with --continue,
// any session is accepted that belongs to this folder and has an earlier turn.
func (c *candidates) mayBeOurs(turn *transcript.Turn) bool {
	if !transcript.SamePrompt(turn.Prompt, c.prompt) {
		return false
	}
	if !c.Resumed { // the finder reads no other session
		return true
	}
	if c.isOfSession(turn) {
		return true
	}
	mayHaveChosen := c.ID == "" || forksOnResume(turn.Opening.Version)
	return mayHaveChosen && turn.Previous != nil && sameFolder(turn.Opening.Dir, c.dir)
}

// isOfSession reports whether the turn has the session's id, or may have a new id that /clear gave the session.
func (c *candidates) isOfSession(turn *transcript.Turn) bool {
	if c.ID != "" && strings.EqualFold(turn.Opening.SessionID, c.ID) {
		return true
	}
	return c.mayBeCleared && turn.FollowsClear() && sameFolder(turn.Opening.Dir, c.dir)
}

// forksOnResume reports whether a release may continue a resumed conversation under a new session id.
func forksOnResume(version string) bool {
	return strings.HasPrefix(version, "1.") || strings.HasPrefix(version, "2.0.")
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// only returns the one turn that may be this run's, or nil.
func (c *candidates) only() *transcript.Turn {
	if len(c.turns) != 1 {
		return nil
	}
	return c.turns[0]
}

// wasWoken reports whether a background task woke Claude after a reply in this run's turn.
func (c *candidates) wasWoken() bool { return c.only() != nil && len(c.only().Answer().Earlier) > 0 }

// ended returns this run's turn, if the transcript has the whole turn and the screen does not contradict it. If
// two runs have sent the same prompt, only a complete answer on the screen can tell their turns apart:
//
//	screen    transcript
//	❯ Where?  Where?  **Paris**.  this one
//	● Paris.  Where?  Rome.
func (c *candidates) ended(shown claude.Report) (*transcript.Turn, error) {
	var fitting []*transcript.Turn
	whyNone := c.whyNone
	for _, turn := range c.turns {
		if err := exact.Check(turn, shown, !c.Resumed); err != nil {
			whyNone = err
			continue
		}
		fitting = append(fitting, turn)
	}
	screenDecides := len(fitting) == 1 && shown.State == claude.Complete
	switch {
	case len(fitting) == 0:
		return nil, whyNone
	case len(c.turns) > 1 && !screenDecides:
		return nil, exact.ErrAmbiguous
	}
	return fitting[0], nil
}
