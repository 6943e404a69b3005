package ask

import (
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// The times in these rows are what Claude Code has been seen to take, or far more than it takes.
const (
	aFrame  = 50 * time.Millisecond
	aMoment = 300 * time.Millisecond
	long    = 30 * time.Second
	forEver = time.Hour
)

type endCase struct {
	name   string
	facts  facts
	want   ending
	reason string // a part of it
}

func checkEnds(t *testing.T, common func(*facts), cases []endCase) {
	t.Helper()
	for _, c := range cases {
		common(&c.facts)
		if end, reason := decide(c.facts); end != c.want || !strings.Contains(reason, c.reason) {
			t.Errorf("%s: got %d because %q, want %d because %q", c.name, end, reason, c.want, c.reason)
		}
	}
}

func running(f *facts) {
	f.hasStarted = true
	f.usesTranscript = true
}

func asItIs(*facts) {}

func reports(status screen.Status) state.Report { return state.Report{Status: status} }

func stopsWith(status screen.Status) state.Report {
	return state.Report{Status: status, TurnEnded: true}
}

var (
	finalAnswer = transcript.Answer{Spoke: true, Closed: true}
	withTask    = transcript.Answer{Spoke: true, Closed: true, Tasks: 1}
	withAgent   = transcript.Answer{Spoke: true, Closed: true, Tasks: 1, Agents: 1}
)

func TestEndByStatus(t *testing.T) {
	offerOverTask := state.Report{Status: blocked, TurnEnded: true, Tasks: 1}
	checkEnds(t, running, []endCase{
		{"done", facts{status: stopsWith(done)}, turnEnded, "has stopped"},
		{"given up", facts{status: stopsWith(idle)}, turnEnded, "has stopped"},
		{"the last turn's done", facts{status: reports(done), resumed: true, shown: claude.Complete, stableFor: long}, noEnding, "does not have the prompt"},
		{
			"a Stop hook goes on under a whole answer",
			facts{status: reports(working), screenOver: true, isRecorded: true, answer: finalAnswer, stableFor: forEver}, noEnding, "at work",
		},
		{"an offer after the answer", facts{status: stopsWith(blocked), hasTurn: true, answer: finalAnswer}, turnEnded, "has followed it"},
		{"an offer before the answer is written", facts{status: stopsWith(blocked), sinceReport: aMoment}, noEnding, "may have ended"},
		{"an offer over a task", facts{status: offerOverTask, hasTurn: true, answer: withTask, sinceReport: forEver}, noEnding, "task goes on"},
		{"a dialog before a task's call has ended", facts{status: offerOverTask, hasTurn: true, sinceReport: long}, turnEnded, "holds the turn up"},
		{"a dialog at start-up", facts{status: stopsWith(blocked), sinceReport: long}, turnEnded, "holds the turn up"},
		{"a dialog that ptyctl has answered", facts{awaits: true, status: reports(blocked), shown: claude.Dialog, sinceReport: aMoment}, noEnding, "may have been answered"},
		{"one that it has not", facts{awaits: true, status: reports(blocked), shown: claude.Dialog, sinceReport: long}, turnEnded, "has a dialog"},
	})
}

func TestEndAtADialogAboutACall(t *testing.T) {
	asking := func(f *facts) {
		running(f)
		f.shown = claude.Permission
		f.asksAboutCall = true
	}
	checkEnds(t, asking, []endCase{
		{"the hook has reported it", facts{status: stopsWith(forPermission), hasHook: true, hasPending: true}, callPending, "has reported"},
		{"with no status", facts{hasHook: true, hasPending: true}, callPending, "has reported"},
		{"ptyctl may have answered it", facts{awaits: true, status: reports(forPermission), hasHook: true, hasPending: true}, noEnding, "yet to close"},
		{"the hook is slow to start", facts{status: stopsWith(forPermission), hasHook: true, askedFor: 4 * time.Second}, noEnding, "yet to report"},
		{"hooks are off", facts{hasHook: true, askedFor: long}, turnEnded, "has a dialog"},
		{"there is no plugin", facts{}, turnEnded, "has a dialog"},
	})
	checkEnds(t, running, []endCase{
		{"a sub-agent's call has no dialog", facts{status: reports(working), hasPending: true}, callPending, "has reported"},
		{"its id is not known yet", facts{screenOver: true, isRecorded: true, hasRequests: true}, noEnding, "waits for a decision"},
		{"it is reported before it is drawn", facts{status: stopsWith(forPermission), hasHook: true, askedFor: 4 * time.Second}, noEnding, "yet to report"},
		{"a notice", facts{status: stopsWith(forPermission), shown: claude.Permission, hasHook: true, askedFor: 4 * time.Second}, turnEnded, "has stopped"},
		{"the question of trust", facts{status: stopsWith(forPermission), asksTrust: true, hasHook: true}, turnEnded, "has stopped"},
	})
}

func TestEndWithoutStatus(t *testing.T) {
	checkEnds(t, running, []endCase{
		{"the screen and the transcript agree", facts{screenOver: true, isRecorded: true}, turnEnded, "screen and the transcript"},
		{"too quick to be seen at work", facts{resumed: true, shown: claude.Complete, isRecorded: true}, turnEnded, "screen and the transcript"},
		{"the transcript lags", facts{screenOver: true, stableFor: aMoment}, noEnding, "transcript lacks"},
		{"it lags on a busy machine", facts{screenOver: true, hasPrompt: true, stableFor: 4 * time.Second}, noEnding, "transcript lacks"},
		{"there is none", facts{screenOver: true, stableFor: 4 * time.Second}, turnEnded, "transcript lacks"},
		{"a task may wake Claude", facts{screenOver: true, isRecorded: true, mayWakeUp: true, stableFor: 2 * time.Second}, noEnding, "may wake it"},
		{"the task's end is not recorded", facts{screenOver: true, isRecorded: true, mayWakeUp: true, stableFor: long}, turnEnded, "may wake it"},
		{"a new layout", facts{shown: claude.Unknown, answer: finalAnswer, stableFor: 2 * time.Second}, turnEnded, "transcript has the end"},
		{"turn_duration, and the screen moves on", facts{shown: claude.Working, answer: finalAnswer, stableFor: aMoment}, noEnding, "shows work"},
		{"a plan is refused", facts{shown: claude.Working, answer: transcript.Answer{Interrupted: true}, processIsIdle: true}, turnEnded, "interruption"},
		{"--await after /clear", facts{awaits: true, shown: claude.Ready, stableFor: 5 * time.Second}, turnEnded, "no turn"},
		{"a long pause in an answer", facts{shown: claude.Working, stableFor: forEver}, noEnding, "shows work"},
		{"an old answer, drawn again on resume", facts{screenOver: true, resumed: true, stableFor: long}, noEnding, "earlier turn"},
		{"and nothing more comes", facts{screenOver: true, resumed: true, stableFor: forEver}, turnEnded, "earlier turn"},
		{"the prompt's answer on resume", facts{screenOver: true, resumed: true, showsPrompt: true, stableFor: long}, turnEnded, "transcript lacks"},
		{"an error on resume", facts{screenOver: true, resumed: true, shown: claude.Error, stableFor: long}, turnEnded, "transcript lacks"},
		{"a screen between two others", facts{shown: claude.Unknown, stableFor: time.Second}, noEnding, "not known"},
		{"a screen that waits", facts{shown: claude.Unknown, stableFor: long}, stalled, "not known"},
		{"a slow SessionStart hook", facts{shown: claude.Ready, stableFor: long}, noEnding, "does not have the prompt"},
		{"Enter is bound to a new line", facts{shown: claude.Complete, boxHasPrompt: true, stableFor: long}, enterIgnored, "still in the input box"},
		{"a prompt that is lost", facts{shown: claude.Ready, stableFor: forEver}, stalled, "does not have the prompt"},
	})
	checkEnds(t, asItIs, []endCase{
		{"a slow start", facts{shown: claude.Unknown, stableFor: forEver}, noEnding, "yet to start"},
		{"--source screen", facts{screenOver: true}, turnEnded, "the screen has the end"},
	})
}

func TestEndOfACommand(t *testing.T) {
	command := func(f *facts) {
		running(f)
		f.isCommand = true
	}
	checkEnds(t, command, []endCase{
		{"its output is recorded", facts{recordsCommandOutput: true}, commandRan, "transcript has"},
		{"a panel fills in", facts{showsCommandOutput: true, shown: claude.Dialog, stableFor: aFrame}, noEnding, "only just changed"},
		{"a panel", facts{showsCommandOutput: true, resumed: true, shown: claude.Dialog, stableFor: time.Second}, commandRan, "screen has"},
		{"an earlier command's output", facts{showsCommandOutput: true, resumed: true, stableFor: 2 * time.Second}, noEnding, "may be old"},
		{"and no other comes", facts{showsCommandOutput: true, resumed: true, stableFor: long}, commandRan, "may be old"},
		{"idle before its output", facts{status: stopsWith(idle), stableFor: aMoment}, noEnding, "without output"},
		{"no output", facts{status: stopsWith(idle), stableFor: long}, turnEnded, "without output"},
		{"a question that is being drawn", facts{shown: claude.Dialog, stableFor: aFrame}, noEnding, "opened a dialog"},
		{"a question", facts{shown: claude.Dialog, stableFor: time.Second}, turnEnded, "opened a dialog"},
		{"a skill", facts{status: stopsWith(done)}, turnEnded, "has stopped"},
		{"nothing is drawn", facts{shown: claude.Ready, stableFor: long}, stalled, "not known"},
	})
}

func TestEndOfTheOpening(t *testing.T) {
	checkEnds(t, func(f *facts) { f.wantsOpening = true }, []endCase{
		{"blank", facts{stableFor: forEver}, noEnding, "yet to start"},
		{"half drawn", facts{hasStarted: true, stableFor: aFrame}, noEnding, "only just changed"},
		{"drawn", facts{hasStarted: true, stableFor: time.Second}, opened, "is drawn"},
	})
}

func TestEndAboveCommandsInTheBackground(t *testing.T) {
	leaving := func(f *facts) {
		running(f)
		f.leavesCommands = true
		if f.status.State == "" {
			f.status = reports(working)
		}
	}
	spoke := transcript.Answer{Spoke: true}
	checkEnds(t, leaving, []endCase{
		{"a server runs", facts{answer: finalAnswer, processIsIdle: true}, turnEnded, "only commands"},
		{"a call is refused", facts{answer: transcript.Answer{Interrupted: true}, processIsIdle: true}, turnEnded, "only commands"},
		{"an offer follows", facts{status: stopsWith(blocked), answer: finalAnswer, processIsIdle: true}, turnEnded, "only commands"},
		{"text before a call", facts{answer: spoke, stableFor: forEver}, noEnding, "at work"},
		{"the process is at rest before the turn is written", facts{answer: spoke, processIsIdle: true, stableFor: aMoment}, noEnding, "only just changed"},
		{"a Stop hook makes Claude go on", facts{answer: finalAnswer, processIsBusy: true, stableFor: forEver}, noEnding, "goes on"},
		{"a sub-agent runs", facts{answer: withAgent, processIsIdle: true, stableFor: forEver}, noEnding, "at work"},
		{"a release with no file for its process", facts{answer: spoke, onlyAwaitsTasks: true, stableFor: 2 * time.Second}, turnEnded, "only commands"},
	})
}
