package session

import (
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/term"
)

func TestLooksReady(t *testing.T) {
	for before, want := range map[string]bool{
		"far$ ": true, "host% ": true, "Password:": true, "switch>": true,
		"": false, "  ": false, "Copying... ": false, "Copying…": false, "[==>  ] 42%": false, "(42%) ": false,
	} {
		if looksReady(false, term.Modes{}, before) != want {
			t.Errorf("%q: got %t", before, !want)
		}
	}
	if !looksReady(true, term.Modes{}, "") || !looksReady(false, term.Modes{BracketedPaste: true}, "") {
		t.Error("a full-screen program or a line editor is taken to be at work")
	}
}

func TestSilenceBehindARelayEndsOnlyAtAPrompt(t *testing.T) {
	for name, waitsAs := range map[string]child.Activity{"ssh": inRead, "one that is hidden": unseen} {
		t.Run(name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.locked(func() { p.relays = waitsAs.Known })
				p.waitAs(waitsAs)
				p.say("start\r\n")
				p.spend(20*time.Second, waitsAs)
				p.say("far$ ")
				p.listen()
			}, func(r *rig) {
				_, err := r.AwaitTurnEnd(r.ctx, time.Second)
				r.must(err)
				r.wantText("start\nfar$")
			})
		})
	}
}
