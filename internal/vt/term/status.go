package term

import (
	"encoding/base64"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// maxReport is the protocol's limit on a status report, in bytes.
const maxReport = 4096

// programStatus handles OSC 7501: the query "?", or a report such as
//
//	state=blocked:kind=permission:msg=QWxsb3c/
//
// A report with an id is about one of the program's tasks, and leaves its own status alone.
func (t *Terminal) programStatus(report string) {
	if report == "?" {
		t.replyOSC("7501;?")
		return
	}
	if len(report) > maxReport {
		return
	}
	id, status := parseReport(report)
	if !status.State.Known() {
		return
	}
	if id == "" {
		t.status = status
	}
	if t.opts.Reported != nil {
		t.opts.Reported(id, status)
	}
}

func parseReport(report string) (id string, status screen.Status) {
	for pair := range strings.SplitSeq(report, ":") {
		key, value, _ := strings.Cut(pair, "=")
		switch key {
		case "id":
			id = value
		case "state":
			status.State = screen.State(value)
		case "kind":
			if value == "permission" || value == "question" || value == "auth" {
				status.Kind = value
			}
		case "msg":
			if text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")); err == nil {
				status.Msg = strings.ToValidUTF8(string(text), "")
			}
		}
	}
	return id, status
}

// clearStatus withdraws the program's report, if it has made one.
func (t *Terminal) clearStatus() {
	if t.status.State != "" {
		t.programStatus("state=" + string(screen.Cleared))
	}
}
