package session

import (
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/wait"
)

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
				_, err := wait.End(r.ctx, r.Terminal, false, -1)
				r.must(err)
				r.wantText("start\nfar$")
			})
		})
	}
}
