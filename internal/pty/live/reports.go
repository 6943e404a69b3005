package live

import (
	"regexp"
	"slices"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// maxReported is the most titles, and the most states, that are remembered. The emulator limits the number of tasks.
const maxReported = 256

// reports is what the program has reported about itself, by OSC 7501 and in its title. The terminal's mu guards it.
type reports struct {
	status    screen.Status
	gaveUp    bool // see state.Report
	hasWorked bool // likewise
	title     string
	count     int             // of status reports, including those of tasks
	printed   int             // the emulator's count of printed characters at the last report that was not a task's
	tasks     map[string]bool // the ids of the tasks that have not ended
	onTurnEnd signal

	// Since the last input:
	states []screen.State
	titles []string
	// inOrder has every reported state. inOrder and titles both start at the item that the last wait matched.
	inOrder []screen.State
}

// checkpoint forgets what was reported before an input.
func (r *reports) checkpoint() {
	r.states = nil
	r.titles = nil
	r.inOrder = nil
}

// forgetReplaced keeps only the current title and state, so that a later wait cannot match an earlier title or state.
func (r *reports) forgetReplaced() {
	r.titles = r.titles[max(len(r.titles)-1, 0):]
	r.inOrder = r.inOrder[max(len(r.inOrder)-1, 0):]
}

// turnEnded reports whether the program's latest report, since the last input, is that it has stopped working.
func (r *reports) turnEnded() bool {
	switch r.status.State {
	case screen.Done, screen.Blocked, screen.Failed:
		return len(r.states) > 0
	case screen.Idle:
		return slices.Contains(r.states, screen.Working)
	}
	return false
}

// noteReport is called by the emulator, with mu held.
func (t *Terminal) noteReport(id string, status screen.Status) {
	r := &t.reports
	r.count++
	if id != "" {
		r.noteTask(id, status.State)
		return
	}
	wasWorking := r.gaveUp || r.status.State == screen.Working // repeated reports of idle do not reset gaveUp
	r.gaveUp = status.State == screen.Idle && wasWorking
	r.status = status
	r.hasWorked = r.hasWorked || status.State == screen.Working
	r.printed = t.term.Printed()
	r.inOrder = appendBounded(r.inOrder, status.State)
	if !slices.Contains(r.states, status.State) {
		r.states = append(r.states, status.State)
	}
	if r.turnEnded() {
		r.onTurnEnd.raise()
	}
}

func (r *reports) noteTask(id string, reported screen.State) {
	if r.tasks == nil {
		r.tasks = map[string]bool{}
	}
	delete(r.tasks, id)
	isActive := reported == screen.Working || reported == screen.Blocked
	if isActive {
		r.tasks[id] = true
	}
}

// noteTitle is called by the emulator, with mu held.
func (t *Terminal) noteTitle(title string) {
	r := &t.reports
	r.title = title
	r.titles = appendBounded(r.titles, title)
}

// appendBounded appends an item unless it equals the last item, and keeps only the latest maxReported items.
func appendBounded[Item comparable](items []Item, item Item) []Item {
	if len(items) > 0 && items[len(items)-1] == item {
		return items
	}
	return append(items[max(len(items)-maxReported+1, 0):], item)
}

// TakeStatus returns the latest wanted state that the program has reported since the last input. Later calls ignore
// the reports before the first wanted state.
func (s Screen) TakeStatus(wanted []screen.State) (latest screen.State, isFound bool) {
	r := &s.t.reports
	first := slices.IndexFunc(r.inOrder, func(reported screen.State) bool { return slices.Contains(wanted, reported) })
	if first < 0 {
		return "", false
	}
	r.inOrder = r.inOrder[first:]
	for _, reported := range r.inOrder {
		if slices.Contains(wanted, reported) {
			latest = reported
		}
	}
	return latest, true
}

// TakeTitle returns the first matching title that the program has set since the last input. Later
// calls start at that title. If there is none, it returns the current title, and isNew is false.
func (s Screen) TakeTitle(re *regexp.Regexp) (title string, isNew bool) {
	r := &s.t.reports
	first := slices.IndexFunc(r.titles, re.MatchString)
	if first < 0 {
		return r.title, false
	}
	r.titles = r.titles[first:]
	return r.titles[0], true
}

// Report returns what the program has reported.
func (t *Terminal) Report() state.Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.report()
}

// report is Report for a caller that holds mu.
func (t *Terminal) report() state.Report {
	r := &t.reports
	return state.Report{
		Status:           r.status,
		TurnEnded:        r.turnEnded(),
		GaveUp:           r.gaveUp,
		HasWorked:        r.hasWorked,
		WorkedSinceInput: r.status.State == screen.Working || slices.Contains(r.states, screen.Working),
		IsDrawn:          t.term.Printed() != r.printed,
		Tasks:            len(r.tasks),
		Reports:          r.count,
	}
}
