package ask

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
)

// records finds this run's turn in Claude Code's transcripts. The zero value finds nothing.
type records struct {
	conversation
	finder      *transcript.Finder
	dir, prompt string

	// turns are those that may be this run's, and err says why there is none.
	turns []*transcript.Turn
	err   error
}

// newRecords must be called before Claude Code starts, so that no earlier turn is taken for its.
// Without a prompt, it finds the last turn of the session, whenever that began.
func newRecords(c conversation, dir, prompt string) records {
	id := c.id
	if c.resumed && prompt != "" {
		id = "" // see forksOnResume
	}
	finder := transcript.NewFinder(transcript.Projects(dir), id)
	if prompt != "" {
		finder.Mark()
	}
	return records{conversation: c, finder: finder, dir: cmp.Or(dir, "."), prompt: prompt}
}

func (r *run) readRecords() {
	records := &r.records
	if records.finder == nil {
		return
	}
	if r.Await && records.id == "" {
		records.err = errors.New("it is not known which transcript is the session's")
		return
	}
	turns, err := records.finder.Find()
	records.err = cmp.Or(err, exact.ErrNoTurn)
	if !r.Await {
		records.turns = slices.DeleteFunc(turns, func(turn *transcript.Turn) bool { return !records.mayBeOurs(turn) })
		return
	}
	records.turns = nil
	if turn := exact.ShownTurn(turns, r.view.last); turn != nil {
		records.turns = []*transcript.Turn{turn}
	}
}

// mayBeOurs goes by the prompt. Where Claude Code has chosen the session, that
// must also be one of this folder's, with an earlier turn.
func (r *records) mayBeOurs(turn *transcript.Turn) bool {
	if !transcript.SamePrompt(turn.Prompt, r.prompt) {
		return false
	}
	if !r.resumed || r.id != "" && strings.EqualFold(turn.Opening.SessionID, r.id) {
		return true
	}
	mayHaveChosen := r.id == "" || forksOnResume(turn.Opening.Version)
	return mayHaveChosen && turn.Previous != nil && sameFolder(turn.Opening.Dir, r.dir)
}

// forksOnResume reports whether a release may go on in a new session, whichever it was told to resume.
func forksOnResume(version string) bool {
	return strings.HasPrefix(version, "1.") || strings.HasPrefix(version, "2.0.")
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// only returns the one turn that may be this run's, or nil.
func (r *records) only() *transcript.Turn {
	if len(r.turns) != 1 {
		return nil
	}
	return r.turns[0]
}

// ended returns this run's turn, if the transcript has all of it and the screen does not speak against it.
func (r *records) ended(shown claude.Report) (*transcript.Turn, error) {
	var fitting []*transcript.Turn
	err := r.err
	for _, turn := range r.turns {
		if err = exact.Check(turn, shown, !r.resumed); err == nil {
			fitting = append(fitting, turn)
		}
	}
	switch {
	case len(fitting) == 0:
		return nil, err
	case len(r.turns) > 1 && (len(fitting) > 1 || shown.State != claude.Complete):
		return nil, exact.ErrAmbiguous
	}
	return fitting[0], nil
}
