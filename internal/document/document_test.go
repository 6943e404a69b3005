package document

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A run is Write on an input that the test feeds, in synctest's time.
type run struct {
	in     *io.PipeWriter
	cancel context.CancelFunc
	done   chan error

	mu  sync.Mutex
	out strings.Builder // with the warnings
}

func start(opts Options) *run {
	ctx, cancel := context.WithCancel(context.Background())
	in, feed := io.Pipe()
	r := &run{in: feed, cancel: cancel, done: make(chan error, 1)}
	opts.Newline = term.NewlineAuto
	opts.Warn = func(message string) { fmt.Fprintf(r, "(%.20s)", message) }
	go func() { r.done <- Write(ctx, bufio.NewWriter(r), in, opts) }()
	return r
}

func (r *run) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.out.Write(data)
}

// feed returns all that has been written by the end of the pause.
func (r *run) feed(text string, pause time.Duration) string {
	_, _ = io.WriteString(r.in, text) // the pipe is open
	time.Sleep(pause)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.out.String()
}

func (r *run) end(t rapid.TB) string {
	r.in.Close()
	if err := <-r.done; err != nil {
		t.Fatal(err)
	}
	return r.out.String()
}

func TestFollow(t *testing.T) {
	type step struct {
		input  string
		millis int
		want   string
	}
	for name, steps := range map[string][]step{
		"a log":           {{"a\n", 200, "a\n"}, {"b", 900, "a\n"}, {"c\n", 200, "a\nbc\n"}},
		"a log of JSON":   {{`{"a":1}` + "\n", 200, `{"a":1}` + "\n"}},
		"a progress line": {{"1%", 900, ""}, {"\r50%", 900, ""}, {"\r100%\n", 200, "100%\n"}},
		"a block": {
			{"a 1\nb 1\n", 100, ""}, {"\x1b[2Aa 2\nb 2\n", 900, ""}, {"\x1b[2Aa 3\nb 3\nc 3\n", 900, ""},
			{"\x1b[3Aa 4\nb 4\nc 4\n", 100, ""}, {"\x1b[3Aa 5\nb 5\nc 5\ndone\n", 250, "a 5\nb 5\nc 5\ndone\n"},
		},
		"a late redraw":         {{"a 1\n", 900, "a 1\n"}, {"\x1b[Aa 2\n", 6000, "a 1\n(a line was redrawn a)a 2\n"}},
		"a clear":               {{"a\nb\n\x1b[H\x1b[2J\x1b[3Ja\r\nc\x1b[H\x1b[Jd\r\n\x1bce\n", 200, "(the screen was clear)a\nb\na\nc\nd\ne\n"}},
		"a clear after a pause": {{"\x1b[H\x1b[2Ja\r\n", 200, "a\n"}, {"\x1b[H\x1b[2Ja\r\n", 200, "a\n(the screen was clear)a\n"}},
		"a block at the top":    {{"\x1b[Ha 1\r\n\x1b[A\x1b[Ja 2\r\n", 200, "a 2\n"}},
		"an editor":             {{"a\n\x1b[?1049hb", 0, "a\n"}, {"\x1b[2J\x1b[?1049lc\r\n", 200, "a\nc\n"}},
		"a cast":                {{`{"version":2,"width":9,"height":3}` + "\n" + `[1,"o","a\r\n"]` + "\n", 200, "a\n"}},
		"a typescript":          {{"Script started on Monday\na\r\n", 200, "a\n"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := start(Options{Follow: true})
			for i, s := range steps {
				if got := r.feed(s.input, time.Duration(s.millis)*time.Millisecond); got != s.want {
					t.Errorf("%s, step %d: got %q, want %q", name, i+1, got, s.want)
				}
			}
			if got, want := r.end(t), steps[len(steps)-1].want; got != want {
				t.Errorf("%s, at the end: got %q, want %q", name, got, want)
			}
		})
	}
}

func TestFollowDoesNotWaitForEverForAControlString(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(Options{Follow: true})
		if got := r.feed("a\x1b]0;title\nb\n", time.Second); got != "a\nb\n" {
			t.Errorf("got %q", got)
		}
		r.end(t)
	})
}

func TestFollowWritesWhatThePlainPathDoes(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{Size: screen.Size{Rows: 3}, Render: render.Options{Join: rapid.Bool().Draw(t, "join")}}
		tokens := []string{"a", "日本", " ", strings.Repeat("word ", 30), "\n", "\n", "\n", "\r\n", "\x1b[31m"}
		pieces := rapid.SliceOf(rapid.SampledFrom(tokens)).Draw(t, "pieces")
		pauses := rapid.SliceOfN(rapid.IntRange(0, 3), len(pieces), len(pieces)).Draw(t, "pauses")
		rapid.SyncTest(t, func(t *rapid.T) {
			plain := start(opts)
			opts.Follow = true
			followed := start(opts)
			for i, piece := range pieces {
				plain.feed(piece, 0)
				followed.feed(piece, time.Duration(pauses[i])*80*time.Millisecond)
			}
			withoutWarnings := strings.NewReplacer("(the line endings are)", "")
			if got, want := withoutWarnings.Replace(followed.end(t)), withoutWarnings.Replace(plain.end(t)); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		})
	})
}

func TestLiveInputIsWrittenAsItScrollsAndAtASignal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(Options{Size: screen.Size{Rows: 2}, Scrollback: 1})
		if got := r.feed("1\n2\n3\n4\n", 0); got != "1\n2\n" {
			t.Errorf("while the input is open: got %q", got)
		}
		r.cancel()
		if got := r.feed("", 0); got != "1\n2\n3\n4\n" {
			t.Errorf("after the signal: got %q", got)
		}
		r.end(t)
	})
}

func TestSeriesOfSnapshotsSaysWhatIsLost(t *testing.T) {
	snapshot := func(rows string, dropped int) string {
		return string(render.AppendDropped([]byte("\x1b[8;9;9t"+strings.ReplaceAll(rows, " ", "\r\n")), dropped)) + "\x00"
	}
	for input, want := range map[string]string{
		snapshot("a b c", 0) + snapshot("c d e", 2): "",
		snapshot("a b c", 0) + snapshot("c d e", 7): "lines are missing",
		snapshot("y y y", 0) + snapshot("y y y", 2): "the snapshots do not show",
	} {
		synctest.Test(t, func(t *testing.T) {
			r := start(Options{Records: true, Scrollback: 9})
			r.feed(input, 0)
			r.in.Close()
			if err := <-r.done; (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", input, err, want)
			}
		})
	}
}
