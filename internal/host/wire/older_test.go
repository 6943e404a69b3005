package wire

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"terminal-capture/internal/pty/action"
)

func steps(lines string) (all []action.Action) {
	for line := range strings.SplitSeq(lines, "|") {
		name, text, _ := strings.Cut(line, " ")
		all = append(all, action.New(name, text))
	}
	return all
}

// The JSON is what the commands of the earlier releases send.
func TestOlderForm(t *testing.T) {
	for _, c := range []struct {
		request Request
		older   string
	}{
		{Request{Steps: steps("key Enter|key x")}, `"inputs":[{"kind":"key","name":"Enter"},{"kind":"key","name":"x"}]`},
		{
			Request{Steps: steps("if-regex a+|line hi|expect >"), Waits: true, Show: true},
			`"inputs":[{"kind":"line","data":"aGk="}],"if":{"text":"a+","regex":true},"wait":{"goal":"new","text":"\u003e"}`,
		},
		{Request{Steps: steps("click 1,2,right")}, `"inputs":[{"kind":"click","name":"right","row":1,"col":2}]`},
		{Request{Steps: steps("scroll up,1,,5")}, `"inputs":[{"kind":"scroll","name":"up","col":5}]`},
		{Request{Steps: steps("wait-gone-regex a"), Waits: true}, `"wait":{"goal":"gone","text":"a","regex":true}`},
		{Request{Steps: steps("wait-stable 1s"), Waits: true, Ignore: []string{"a"}}, `"wait":{"goal":"stable","text":"","for":1000000000,"ignore":["a"]}`},
		{
			Request{Steps: steps("send-env PW|wait-title a"), Waits: true, Show: true},
			`"steps":[{"name":"send-env","text":"UFc="}],"wait":{"goal":"title","text":"a"},"show":true`,
		},
	} {
		c.request.Op = OpAct
		older, isOther := c.request.ToOlder()
		if got, _ := json.Marshal(older); !isOther || string(got) != `{"version":0,"op":"act",`+c.older+`}` {
			t.Errorf("%v becomes %s", c.request.Steps, got)
		}
		if back, err := older.FromOlder(); err != nil || !reflect.DeepEqual(back, c.request) {
			t.Errorf("%+v comes back as %+v, %v", c.request, back, err)
		}
	}
}

func TestWhatHasNoOlderForm(t *testing.T) {
	for _, request := range []Request{
		{Op: OpAct, Steps: steps("key x|wait y"), Show: true}, // the steps of do share one limit
		{Op: OpAct, Steps: steps("send-env PW")},
		{Op: OpWatch},
	} {
		if older, isOther := request.ToOlder(); isOther {
			t.Errorf("%+v becomes %+v", request, older)
		}
	}
	if older, _ := (Request{Op: OpAct, Steps: steps("resize 5x40")}).ToOlder(); older.Op != OpResize || older.Size.Cols != 40 {
		t.Errorf("a resize becomes %+v", older)
	}
}

func TestOlderResponseIsMended(t *testing.T) {
	met := Response{Match: new("n=41")}
	met.MendOlder(Request{Steps: steps(`key x|expect-regex n=(\d+)$`), Waits: true})
	if !reflect.DeepEqual(met.Groups, []string{"41"}) {
		t.Errorf("the groups are %q", met.Groups)
	}
	failed := Response{Step: 2, Error: Errorf(NotShown, `step 2 (--send "x"): nothing was sent`)}
	failed.MendOlder(Request{Steps: steps("if a|send x")})
	if failed.Error.Message != "nothing was sent" {
		t.Errorf("the message is %q", failed.Error.Message)
	}
}
