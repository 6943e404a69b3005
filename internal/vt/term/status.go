package term

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// This file keeps the records of the Program Status Protocol, revision 0.4:
// https://www.superlogical.com/rex/docs/build/program-status. report.go has its syntax.

const (
	// rootID is the id of the program's own record. The others are its tasks.
	rootID = ""
	// maxRecords is the protocol's limit for a terminal.
	maxRecords = 256
)

// A record is what is kept of the latest report for an id.
type record struct {
	id    string
	state screen.State
}

// isBeneath reports whether the record descends from id, as build/test does from build.
func (r record) isBeneath(id string) bool {
	if id == rootID {
		return r.id != rootID
	}
	return strings.HasPrefix(r.id, id+"/")
}

// isUnderWay reports whether the record stops being true when its program ends.
func (r record) isUnderWay() bool { return r.state == screen.Working || r.state == screen.Blocked }

// programStatus handles OSC 7501: the query "?", or a report such as
//
//	state=blocked:kind=permission:msg=QWxsb3c/
func (t *Terminal) programStatus(body string) {
	if body == "?" {
		t.replyOSC("7501;?")
		return
	}
	if len(reportStart)+len(body)+len(t.parser.Terminator()) > maxReport {
		return
	}
	if id, status, ok := parseReport(body); ok {
		t.applyReport(id, status)
	}
}

func (t *Terminal) applyReport(id string, status screen.Status) {
	t.records = slices.DeleteFunc(t.records, func(r record) bool { return r.id == id })
	if status.State == screen.Cleared {
		t.dropRecords(func(r record) bool { return r.isBeneath(id) })
	} else {
		t.addRecord(record{id: id, state: status.State})
	}
	t.announce(id, status)
}

// addRecord makes room, if it must, by dropping the record that was updated longest ago.
func (t *Terminal) addRecord(added record) {
	if len(t.records) == maxRecords {
		oldest := t.records[0]
		t.dropRecords(func(r record) bool { return r == oldest })
	}
	t.records = append(t.records, added)
}

// dropRecords removes some records, and announces each as cleared.
func (t *Terminal) dropRecords(shouldGo func(record) bool) {
	kept := t.records[:0]
	for _, r := range t.records {
		if shouldGo(r) {
			t.announce(r.id, screen.Status{State: screen.Cleared})
		} else {
			kept = append(kept, r)
		}
	}
	t.records = kept
}

// announce makes a change to a record known. Only the program's own is a part of the screen.
func (t *Terminal) announce(id string, status screen.Status) {
	if id == rootID {
		t.status = status
	}
	if t.opts.Reported != nil {
		t.opts.Reported(id, status)
	}
}

// shellMark handles OSC 133. The mark A starts a prompt, so whatever ran before it has ended.
func (t *Terminal) shellMark(text string) {
	if mark, _, _ := strings.Cut(text, ";"); mark == "A" {
		t.dropRecords(record.isUnderWay)
	}
}

// clearStatus drops every record.
func (t *Terminal) clearStatus() {
	t.dropRecords(func(record) bool { return true })
}
