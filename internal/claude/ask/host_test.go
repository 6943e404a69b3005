package ask

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

// A scene is what Claude Code shows and reports, until the next scene.
type scene struct {
	screen string
	status screen.Status
	// turnEnded is as in wire.Progress. It is false for a status from before the last input.
	turnEnded bool
	// behind means that Claude Code has yet to react to the last input.
	behind bool
	exited bool
	// The scene ends after lasts, or else with the input endsWith, or else never.
	lasts    time.Duration
	endsWith string
}

// A scriptedHost stands in for the host of a kept session, and plays scenes. It is for use in synctest's time.
type scriptedHost struct {
	scenes  []scene
	running bool
	files   string   // the session's folder of files
	inputs  []string // the keys and pastes that it has been sent

	current int // index in scenes
	since   time.Time
}

func (h *scriptedHost) Describe(string) (client.Info, error) {
	if !h.running {
		return client.Info{}, wire.Errorf(wire.NoSession, "no session")
	}
	return client.Info{State: client.Running, Dir: ".", Args: []string{"claude", "--session-id", sessionID}}, nil
}

func (h *scriptedHost) Launch(opts client.Options) (string, int, error) {
	h.running = true
	return opts.ID, 0, nil
}

func (h *scriptedHost) FilesDir(string) string { return h.files }

func (h *scriptedHost) Kill(string) error {
	h.running = false
	return nil
}

func (h *scriptedHost) Call(_ string, request wire.Request) (wire.Response, error) {
	if request.Op == wire.OpAct {
		return wire.Response{}, h.act(request.Steps)
	}
	deadline := time.Now().Add(request.Timeout)
	for h.keepsWaiting(request.Watch) && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	now := h.scene()
	progress := wire.Progress{
		Frame:     h.frame(),
		Reports:   h.frame(),
		Status:    now.status,
		TurnEnded: now.turnEnded,
		Behind:    now.behind && request.Watch.Reacted,
		Listening: true,
	}
	response := wire.Response{Progress: &progress, Snapshot: []byte(strings.ReplaceAll(now.screen, "\n", "\r\n"))}
	if now.exited {
		response.ExitCode = new(0)
	}
	return response, nil
}

func (h *scriptedHost) keepsWaiting(watch wire.Watch) bool {
	now := h.scene()
	if watch.After != nil {
		return h.frame() <= *watch.After
	}
	return watch.Reacted && now.behind
}

// act fails, as a host does, at a guard whose text is not on the screen.
func (h *scriptedHost) act(steps []action.Action) error {
	const pace = 10 * time.Millisecond
	for _, step := range steps {
		time.Sleep(pace)
		now := h.scene()
		text := string(step.Text)
		switch step.Name {
		case "if":
			text = regexp.QuoteMeta(text)
			fallthrough
		case "if-regex":
			if !regexp.MustCompile("(?m)" + text).MatchString(now.screen) {
				return wire.Errorf(wire.NotShown, "%q is not on the screen", text)
			}
		case "key", "paste":
			h.inputs = append(h.inputs, text)
			if text == "Ctrl+G" { // the editor takes the text
				_ = os.Remove(filepath.Join(h.files, "input"))
			}
			if text == now.endsWith {
				h.next()
			}
		}
	}
	return nil
}

// scene returns the scene that is on, and first moves on if it is time to.
func (h *scriptedHost) scene() scene {
	if h.since.IsZero() {
		h.since = time.Now()
	}
	if lasts := h.scenes[h.current].lasts; lasts > 0 && time.Since(h.since) >= lasts {
		h.next()
	}
	return h.scenes[h.current]
}

func (h *scriptedHost) next() {
	h.current++
	h.since = time.Now()
}

func (h *scriptedHost) frame() int { return h.current + 1 }
