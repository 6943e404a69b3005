package ask

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/plugin"
)

const (
	asked    = banner + "❯ Go.\n\n"
	touching = " Bash command\n\n   touch a\n   Make\n\n Do you want to proceed?\n"
)

// asking returns a dialog that stays until that input. The option that starts with > has the cursor.
func asking(above, subject, options, endsWith string) scene {
	text := above + rule + subject
	for i, label := range strings.Split(options, "|") {
		cursor := " "
		if rest, isChosen := strings.CutPrefix(label, ">"); isChosen {
			cursor, label = "❯", rest
		}
		text += fmt.Sprintf(" %s %d. %s\n", cursor, i+1, label)
	}
	return scene{screen: text + "\n esc to cancel", status: forPermission, turnEnded: true, endsWith: endsWith}
}

func TestInterrupt(t *testing.T) {
	atWork := scene{screen: asked + "✻ Working…\n\n" + emptyBox, status: working, endsWith: "Escape"}
	stopped := scene{screen: asked + "∷ Interrupted\n\n" + emptyBox, status: idle}
	putBack := scene{screen: banner + rule + "❯\u00a0Go.\n" + rule + "  ⏸ manual mode on", status: idle, endsWith: "Ctrl+G"}
	for name, c := range map[string]struct {
		scenes []scene
		want   string
	}{
		"no turn":                {[]scene{stopped}, ""},
		"a turn":                 {[]scene{atWork, stopped}, "Escape"},
		"a sub-agent's dialog":   {[]scene{asking(asked, touching, ">Yes|No", "Escape"), atWork, stopped}, "Escape Escape"},
		"its prompt is put back": {[]scene{atWork, putBack, {screen: banner + emptyBox, status: idle}}, "Escape Ctrl+G"},
	} {
		synctest.Test(t, func(t *testing.T) {
			host := &scriptedHost{running: true, scenes: c.scenes, files: filepath.Join(t.TempDir(), "files")}
			if _, err := plugin.Install(host.files, nil); err != nil {
				t.Fatal(err)
			}
			kept := &keptSession{client: host, id: "chat"}
			r := &run{Options: Options{Keep: kept.id, Await: true, Source: claude.FromScreen}, terminal: kept}
			if err := r.interrupt(t.Context(), kept); err != nil || strings.Join(host.inputs, " ") != c.want {
				t.Errorf("%s: got %v after %q, want %q", name, err, host.inputs, c.want)
			}
		})
	}
}

func TestEnd(t *testing.T) {
	atRest := scene{screen: asked + "● Yes.\n\n" + endLine + emptyBox, status: done, turnEnded: true, endsWith: "Enter"}
	const aboutWork = " Background work is running\n\n"
	gone := scene{exited: true}
	for name, c := range map[string]struct {
		scenes   []scene
		want     string
		isKilled bool
	}{
		"its hooks take a while": {[]scene{atRest, {screen: atRest.screen, lasts: 20 * time.Second}, gone}, "Ctrl+U /exit  Enter", true},
		"work in the background": {
			[]scene{atRest, asking(asked, aboutWork, ">Stay|Exit anyway", "Down"), asking(asked, aboutWork, "Stay|>Exit anyway", "Enter"), gone},
			"Ctrl+U /exit  Enter Down Enter", true,
		},
		"another question": {[]scene{atRest, asking(asked, " Remove the worktree?\n\n", ">Yes|No", "")}, "Ctrl+U /exit  Enter", false},
		"at its start":     {[]scene{{screen: banner + rule + " Trust this folder?\n\n ❯ 1. Yes\n   2. No\n\n esc to cancel"}}, "", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			host := &scriptedHost{running: true, scenes: c.scenes}
			kept := &keptSession{client: host, id: "chat"}
			r := &run{Options: Options{Keep: kept.id, Await: true, Source: claude.FromScreen}, terminal: kept}
			err := r.end(t.Context(), kept)
			isLast := host.current == len(c.scenes)-1
			if (err == nil) != c.isKilled || host.running == c.isKilled || !isLast || strings.Join(host.inputs, " ") != c.want {
				t.Errorf("%s: got %v after %q, in scene %d", name, err, host.inputs, host.current)
			}
		})
	}
}
