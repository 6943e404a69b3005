package term

import (
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
)

func TestProgramStatus(t *testing.T) {
	working := screen.Status{State: screen.Working}
	for report, want := range map[string]screen.Status{
		"state=done:app=x:progress=100":              {State: screen.Done},
		"kind=permission:msg=QWxsb3c/:state=blocked": {State: screen.Blocked, Kind: "permission", Msg: "Allow?"},
		"state=error:msg=aGk=":                       {State: screen.Failed, Msg: "hi"},
		"state=error:msg=aGk":                        {State: screen.Failed, Msg: "hi"},
		"state=blocked:kind=riddle:msg=%%%":          {State: screen.Blocked},
		"state=clear":                                {State: screen.Cleared},
		"state=done\a\x1bc":                          {State: screen.Cleared},
		"state=done:id=build":                        working,
		"state=asleep":                               working,
		"msg=aGk=":                                   working,
		"?":                                          working,
		"state=done:x=" + strings.Repeat("x", 4083):  {State: screen.Done},
		"state=done:x=" + strings.Repeat("x", 4084):  working,
	} {
		terminal := New(Options{Size: screen.Size{Rows: 2, Cols: 10}})
		terminal.Write([]byte("\x1b]7501;state=working\x1b\\\x1b]7501;" + report + "\a"))
		if got := terminal.Screen().Status; got != want {
			t.Errorf("%.50q gives %+v, want %+v", report, got, want)
		}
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
