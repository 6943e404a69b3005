package exact

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/claude"
)

// writeRun writes the transcript of a session, with every line dated at a time.
func writeRun(t *testing.T, config string, session int, at time.Time, lines string) {
	t.Helper()
	dated := strings.ReplaceAll(lines, `{"type":"user",`, `{"type":"user","timestamp":"`+at.Format(time.RFC3339Nano)+`",`)
	dated = strings.ReplaceAll(dated, `{"type":"assistant",`, `{"type":"assistant","timestamp":"`+at.Format(time.RFC3339Nano)+`",`)
	path := filepath.Join(config, "projects", "project", fmt.Sprint(session, ".jsonl"))
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(dated), 0o600)); err != nil {
		t.Error(err)
	}
}

func answered(text string) string { return user("Sum?") + says(text) + closed }

func TestSearchNeverTakesAnotherRunsText(t *testing.T) {
	const drawn = "a is 1 + 2"
	for _, c := range []struct {
		name    string
		older   string
		live    []string
		want    string
		wantErr error
		waits   bool
	}{
		{name: "a recording", want: drawn, wantErr: ErrNotLive},
		{name: "one run", live: []string{answered("__a__ is 1 + 2")}, want: "__a__ is 1 + 2"},
		{name: "emphasis inside a word", live: []string{answered("a *i*s 1 + 2")}, want: "a *i*s 1 + 2"},
		{name: "an older answer alone", older: answered("**a** is 1 + 2"), want: drawn, wantErr: ErrNotLive},
		{name: "beside an older answer", older: answered("**a** is 1 + 2"), live: []string{answered("__a__ is 1 + 2")}, want: "__a__ is 1 + 2"},
		{name: "two that are drawn the same", live: []string{answered("**a** is 1 + 2"), answered("__a__ is 1 + 2")}, want: drawn, wantErr: ErrSeveral},
		{name: "two with one text", live: []string{answered("__a__ is 1 + 2"), answered("__a__ is 1 + 2")}, want: "__a__ is 1 + 2"},
		{name: "another sign", live: []string{answered("__a__ is 1 - 2")}, want: drawn, wantErr: ErrDiffers},
		{name: "one more sign", live: []string{answered("__a__ is -1 + 2")}, want: drawn, wantErr: ErrDiffers},
		{name: "another order", live: []string{answered("__a__ is 2 + 1")}, want: drawn, wantErr: ErrDiffers},
		{name: "more words", live: []string{answered("__a__ is not 1 + 2")}, want: drawn, wantErr: ErrDiffers},
		{name: "another prompt", live: []string{user("Why?") + says("__a__ is 1 + 2") + closed}, want: drawn, wantErr: ErrNotLive},
		{name: "an unrelated run at work", live: []string{user("Why?")}, want: drawn, wantErr: ErrNotLive},
		{name: "a transcript that stops", live: []string{user("Sum?")}, want: drawn, wantErr: ErrLags, waits: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			config, start := t.TempDir(), time.Now()
			writeRun(t, config, 0, start.Add(-time.Millisecond), c.older)
			for i, lines := range c.live {
				writeRun(t, config, i+1, start, lines)
			}
			report, err := Search(config, start, screen(drawn, "Sum?"), claude.Options{})
			if report.Result != c.want || !errors.Is(err, c.wantErr) || (time.Since(start) > 0) != c.waits {
				t.Errorf("%s: got %q and %v after %v", c.name, report.Result, err, time.Since(start))
			}
			if len(c.live) > 1 && report.SessionID != "" {
				t.Errorf("%s: it names the session %s, which may be another run's", c.name, report.SessionID)
			}
		})
	}
}

// The screen's own transcript is late, and another run has just written an answer that is drawn the same.
func TestSearchWaitsForALateTranscript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, start := t.TempDir(), time.Now()
		writeRun(t, config, 1, start, answered("**a**"))
		writeRun(t, config, 2, start, user("Sum?"))
		time.AfterFunc(150*time.Millisecond, func() { writeRun(t, config, 2, start, answered("__a__")) })
		if report, err := Search(config, start, screen("a", "Sum?"), claude.Options{}); !errors.Is(err, ErrSeveral) {
			t.Errorf("got %q and %v", report.Result, err)
		}
	})
}
