package term

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
)

func report(body string) string { return "\x1b]7501;" + body + "\a" }

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func xs(n int) string { return strings.Repeat("x", n) }

// standing returns the records as a listener to Options.Reported knows them, such as "=idle build=done".
func standing(input string) string {
	states := map[string]screen.State{}
	play(Options{Reported: func(id string, status screen.Status) {
		states[id] = status.State
		if status.State == screen.Cleared {
			delete(states, id)
		}
	}}, input)
	var records []string
	for _, id := range slices.Sorted(maps.Keys(states)) {
		records = append(records, fmt.Sprintf("%s=%s", id, states[id]))
	}
	return strings.Join(records, " ")
}

func TestReportSyntax(t *testing.T) {
	done := screen.Status{State: screen.Done}
	unchanged := screen.Status{State: screen.Working, Msg: "before"}
	for body, want := range map[string]screen.Status{
		"state=done:app=x:progress=100":              done,
		"kind=permission:msg=QWxsb3c/:state=blocked": {State: screen.Blocked, Kind: "permission", Msg: "Allow?"},
		"state=error:msg=aGk=":                       {State: screen.Failed, Msg: "hi"},
		"state=error:msg=aGk":                        {State: screen.Failed, Msg: "hi"},
		"state=clear":                                {State: screen.Cleared},
		" state = error : msg = aGk= ":               {State: screen.Failed, Msg: "hi"},

		// The last value wins.
		"state=idle:state=done":               done,
		"state=done:msg=aGk=:msg=":            done,
		"state=done:state=asleep":             unchanged,
		"state=blocked:kind=auth:kind=riddle": {State: screen.Blocked},

		// A pair is skipped.
		"state=done:state":        done,
		"state=done:state=id le":  done,
		"state=done:=x::id":       done,
		"state=done:msg=%%%":      done,
		"state=done:kind=auth":    done,
		"state=done:app=a/b":      done,
		"state=done:progress=101": done,

		// The report is void.
		"state=asleep":                         unchanged,
		"State=done":                           unchanged,
		"state=done;app=x":                     unchanged,
		"msg=aGk=":                             unchanged,
		"?":                                    unchanged,
		"state=done:msg=a":                     unchanged,
		"state=done:msg=aGk==":                 unchanged,
		"state=done:msg=a:msg=aGk=":            unchanged,
		"state=done:msg=" + encoded("a\n"):     unchanged,
		"state=done:msg=" + encoded("\x7f"):    unchanged,
		"state=done:msg=" + encoded("\u009b"):  unchanged,
		"state=done:msg=" + encoded("\xff"):    unchanged,
		"state=done:title=" + encoded("\x1b["): unchanged,

		// Each limit, and one byte more.
		"state=done:x=" + xs(4075):             done,
		"state=done:x=" + xs(4076):             unchanged,
		"state=done:" + xs(16) + "=1":          done,
		"state=done:" + xs(17) + "=1":          unchanged,
		"state=done:app=" + xs(32):             done,
		"state=done:app=" + xs(33):             unchanged,
		"state=done:title=" + encoded(xs(192)): done,
		"state=done:title=" + encoded(xs(193)): unchanged,
		"state=done:msg=" + encoded(xs(2048)):  {State: screen.Done, Msg: xs(2048)},
		"state=done:msg=" + encoded(xs(2049)):  unchanged,
	} {
		input := report("state=working:msg="+encoded("before")) + report(body)
		if got := play(Options{}, input).Screen().Status; got != want {
			t.Errorf("%.50q, of %d bytes, gives %.50v, want %.50v", body, len(body), got, want)
		}
	}
}

func TestReportIDs(t *testing.T) {
	threeSegments := strings.Repeat(xs(32)+"/", 3)
	for id, isValid := range map[string]bool{
		"build":                true,
		"A_1.b+c-d/e":          true,
		xs(32):                 true,
		xs(33):                 false,
		"1/2/3/4/5/6/7/8":      true,
		"1/2/3/4/5/6/7/8/9":    false,
		threeSegments + xs(29): true,
		threeSegments + xs(30): false,
		"":                     false,
		"/a":                   false,
		"a/":                   false,
		"a//b":                 false,
		"a,b":                  false,
		"a b":                  false,
		"é":                    false,
	} {
		want := "=working"
		if isValid {
			want += " " + id + "=done"
		}
		if got := standing(report("state=working") + report("state=done: id="+id)); got != want {
			t.Errorf("id %q: got %q, want %q", id, got, want)
		}
	}
}

func TestRecordLifetimes(t *testing.T) {
	start := report("state=working") +
		report("state=blocked:id=a") +
		report("state=done:id=a/b") +
		report("state=error:id=ab") +
		report("state=idle:id=c/d") +
		report("state=working:id=c/e/f")
	const all = "=working a=blocked a/b=done ab=error c/d=idle c/e/f=working"
	for _, c := range []struct{ name, input, want string }{
		{"clear takes a subtree", report("state=clear:id=a"), "=working ab=error c/d=idle c/e/f=working"},
		{"whose top need not exist", report("state=clear:id=c"), "=working a=blocked a/b=done ab=error"},
		{"clear with no id", report("state=clear"), ""},
		{"clear with a bad id", report("state=clear:id=a@b"), all},
		{"a parent's report", report("state=working") + report("state=blocked:id=a"), all},
		{"a prompt", "\x1b]133;A\a", "a/b=done ab=error c/d=idle"},
		{"a prompt with options", "\x1b]133;A;aid=7\x1b\\", "a/b=done ab=error c/d=idle"},
		{"a prompt after done", report("state=done") + "\x1b]133;A\a", "=done a/b=done ab=error c/d=idle"},
		{"the shell's other marks", "\x1b]133;B\a\x1b]133;C\a\x1b]133;D;0\a", all},
		{"a full reset", "\x1bc", ""},
		{"a soft reset", "^!p", all},
		{"the alternate screen", "^?1049h^?1049l", all},
	} {
		if got := standing(start + c.input); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestADroppedStatusLeavesTheScreen(t *testing.T) {
	for _, ending := range []string{"\x1bc", "\x1b]133;A\a"} {
		got := play(Options{}, report("state=blocked:kind=auth")+ending).Screen().Status
		if got != (screen.Status{State: screen.Cleared}) {
			t.Errorf("after %q: got %+v", ending, got)
		}
	}
}

func TestTheStalestRecordMakesRoom(t *testing.T) {
	input := ""
	for id := range 256 {
		input += report(fmt.Sprint("state=working:id=", id))
	}
	records := strings.Fields(standing(input + report("state=done:id=0") + report("state=done:id=new")))
	if len(records) != 256 || !slices.Contains(records, "0=done") || slices.Contains(records, "1=working") {
		t.Errorf("got %d records: %v", len(records), records)
	}
}

func TestAnswerEndsAsItsQueryDid(t *testing.T) {
	for query, want := range map[string]string{
		"\x1b]7501;?\a":     "\x1b]7501;?\a",
		"\x1b]7501;?\x1b\\": "\x1b]7501;?\x1b\\",
		"\x1b]11;?\a":       "\x1b]11;rgb:1212/1212/1212\a",
		"\x1b]11;?\x1b\\":   "\x1b]11;rgb:1212/1212/1212\x1b\\",
	} {
		got := ""
		terminal := New(Options{Size: screen.Size{Rows: 2, Cols: 10}, Reply: func(answer string) { got += answer }})
		terminal.Write([]byte(query))
		if got != want {
			t.Errorf("%q is answered with %q, want %q", query, got, want)
		}
	}
}
