package ask

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/vt/screen"
)

// Parts of Claude Code's screen.
const (
	banner   = " ▐▛███▛█   Claude Code v2.1.358\n\n"
	rule     = "────────────────────────────────────────────────────────────\n"
	emptyBox = rule + "❯\u00a0\n" + rule + "  ? for shortcuts"
	endLine  = "✻ Baked for 1s\n\n"

	permissionDialog = rule + " Bash command\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel"
	offerDialog      = rule + "  Make auto mode your default permission mode?\n\n  ❯ Yes\n    No\n\n  enter to confirm · esc to decline"
)

var (
	idle          = screen.Status{State: screen.Idle}
	working       = screen.Status{State: screen.Working}
	done          = screen.Status{State: screen.Done}
	blocked       = screen.Status{State: screen.Blocked}
	forPermission = screen.Status{State: screen.Blocked, Kind: "permission"}
)

// askScripted runs in a scripted host's session, and returns the answer on its screen and the notices.
func askScripted(t *testing.T, host *scriptedHost, opts Options) (answer string, notices []string) {
	t.Helper()
	host.files = filepath.Join(t.TempDir(), "files")
	opts.Keep = "chat"
	opts.Cols = screen.DefaultCols
	opts.Source = claude.FromScreen
	opts.Notice = func(message string) { notices = append(notices, message) }
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		r := &run{Options: opts}
		result, err := r.askKept(ctx, &keptSession{client: host, id: opts.Keep})
		if err != nil {
			t.Fatal(err)
		}
		if result.IsError {
			t.Fatalf("the state is %s: %v", result.State, result.Problem)
		}
		answer = result.Result
	})
	return answer, notices
}

// Straight after a key from ptyctl, the status and the screen are still those from before it.
func TestAwaitIgnoresWhatIsFromBeforeTheLastInput(t *testing.T) {
	const earlier = banner + "❯ Hi.\n\n● Old.\n\n" + endLine
	const asked = earlier + "❯ Go.\n\n"
	for name, before := range map[string]scene{
		"the last turn's answer":         {screen: earlier + emptyBox, status: done, behind: true, lasts: 2 * time.Second},
		"for longer than one call waits": {screen: earlier + emptyBox, status: done, behind: true, lasts: 20 * time.Second},
		"a dialog that has had its key":  {screen: asked + permissionDialog, status: forPermission, behind: true, lasts: 2 * time.Second},
		"a dialog that is slow to close": {screen: asked + permissionDialog, status: forPermission, lasts: 500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			host := &scriptedHost{running: true, scenes: []scene{
				before,
				{screen: asked + emptyBox, status: working, lasts: time.Second},
				{screen: asked + "● New.\n\n" + endLine + emptyBox, status: done, turnEnded: true},
			}}
			if answer, _ := askScripted(t, host, Options{Await: true}); answer != "New." {
				t.Errorf("the answer is %q, want New.", answer)
			}
			if len(host.inputs) > 0 {
				t.Errorf("it sent %q", host.inputs)
			}
		})
	}
}

func TestFirstCallDeclinesTheOfferOfAutoMode(t *testing.T) {
	const prompt = "hello" // as an argument it could be a subcommand, so it goes through the editor
	fromOffer := []scene{
		{screen: banner + offerDialog, status: blocked, turnEnded: true, endsWith: "Escape"},
		{screen: banner + emptyBox, status: idle, endsWith: "Ctrl+G"},
		{screen: banner + rule + "❯\u00a0hello\n" + rule + "  ⏸ manual mode on", status: idle, endsWith: "Enter"},
		{screen: banner + "❯ hello\n\n" + emptyBox, status: working, lasts: time.Second},
		{screen: banner + "❯ hello\n\n● Hi.\n\n" + endLine + emptyBox, status: done, turnEnded: true},
	}
	for name, before := range map[string][]scene{
		"it is open at the start":   nil,
		"it opens as typing starts": {{screen: banner + emptyBox, status: idle, lasts: time.Millisecond}},
	} {
		t.Run(name, func(t *testing.T) {
			host := &scriptedHost{scenes: slices.Concat(before, fromOffer)}
			answer, notices := askScripted(t, host, Options{Prompt: prompt})
			if answer != "Hi." {
				t.Errorf("the answer is %q, want Hi.", answer)
			}
			if want := []string{"Escape", "Ctrl+G", "Enter"}; !slices.Equal(host.inputs, want) {
				t.Errorf("it sent %q, want %q", host.inputs, want)
			}
			if len(notices) != 1 || !strings.Contains(notices[0], "was declined") {
				t.Errorf("the notices are %q, want one that the offer has been declined", notices)
			}
		})
	}
}

func TestTrustChoosesYesByItsLabel(t *testing.T) {
	const trust = " Trust this folder?\n\n"
	host := &scriptedHost{scenes: []scene{
		asking(banner, trust, ">No, exit|Yes, I trust this folder", "Down"),
		asking(banner, trust, "No, exit|>Yes, I trust this folder", "Enter"),
		{screen: asked + "● Hi.\n\n" + endLine + emptyBox, status: done, turnEnded: true},
	}}
	if answer, _ := askScripted(t, host, Options{Prompt: "Go.", Trust: true}); answer != "Hi." || len(host.inputs) != 2 {
		t.Errorf("the answer is %q, after %q", answer, host.inputs)
	}
}
