package live

import (
	"regexp"
	"slices"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// maxSaid bounds the titles, and the states, that a program can make us remember. The terminal bounds its tasks.
const maxSaid = 256

// reports is what the program has said of itself, by OSC 7501 and in its title. The terminal's mu guards it.
type reports struct {
	status    screen.Status
	gaveUp    bool // see state.Report
	hasWorked bool // likewise
	title     string
	count     int             // of status reports, its tasks' included
	printed   int             // the terminal's count of characters at the program's own last report
	tasks     map[string]bool // the ids of those that have not ended
	onTurnEnd signal

	// Since the last input:
	states []screen.State
	titles []string
	// inOrder has every state that has been reported. It and titles start at the one that met the last wait.
	inOrder []screen.State
}

// mark forgets what was said before an input.
func (r *reports) mark() {
	r.states = nil
	r.titles = nil
	r.inOrder = nil
}

// forgetReplaced keeps only the current title and state, so that a later wait does not match one from before a text that has appeared.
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

// noteReport is called by the terminal, with mu held.
func (t *Terminal) noteReport(id string, status screen.Status) {
	r := &t.reports
	r.count++
	if id != "" {
		r.noteTask(id, status.State)
		return
	}
	wasWorking := r.gaveUp || r.status.State == screen.Working // leaving out earlier reports of idle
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
	goesOn := reported == screen.Working || reported == screen.Blocked
	if goesOn {
		r.tasks[id] = true
	}
}

// noteTitle is called by the terminal, with mu held.
func (t *Terminal) noteTitle(title string) {
	r := &t.reports
	r.title = title
	r.titles = appendBounded(r.titles, title)
}

// appendBounded adds an item that differs from the last, and drops the first beyond maxSaid.
func appendBounded[Item comparable](items []Item, item Item) []Item {
	if len(items) > 0 && items[len(items)-1] == item {
		return items
	}
	return append(items[max(len(items)-maxSaid+1, 0):], item)
}

// TakeStatus returns the latest of the wanted states that the program has reported since the last input. Later calls start at the first of them.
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
