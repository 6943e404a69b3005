package child

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

// patience is how long a test waits for something that should happen.
const patience = 30 * time.Second

// goProgram is the first argument that makes this test binary a program to look at.
const goProgram = "read-file"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == goProgram {
		file := os.Stdin
		if os.Args[2] != "-" {
			file, _ = os.Open(os.Args[2])
		}
		fmt.Println("up")
		_, _ = file.Read(make([]byte, 1))
		return
	}
	os.Exit(m.Run())
}

// A running is a Child whose output is being collected.
type running struct {
	*Child
	t      testing.TB
	mu     sync.Mutex
	output strings.Builder
}

func start(t testing.TB, args ...string) *running {
	t.Helper()
	fixture.Need(t, args[0])
	dir := t.TempDir()
	c, err := Start(Spec{Args: args, Dir: dir, Env: []string{"HOME=" + dir}, Size: screen.Size{Rows: 24, Cols: 80}})
	if err != nil {
		t.Fatal(err)
	}
	r := &running{Child: c, t: t}
	var reader sync.WaitGroup
	reader.Go(r.collect)
	t.Cleanup(func() {
		if _, err := c.Stop(Grace{}); err != nil {
			t.Error(err)
		}
		reader.Wait()
	})
	return r
}

func (r *running) collect() {
	buf := make([]byte, 4096)
	for {
		n, err := r.Read(buf, time.Time{})
		if err != nil {
			return
		}
		r.mu.Lock()
		r.output.Write(buf[:n])
		r.mu.Unlock()
	}
}

func (r *running) shown() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.output.String()
}

func (r *running) await(what string, happened func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s; activity %+v, output %q", what, r.Activity(), r.shown())
		}
	}
}

func (r *running) awaitText(text string) {
	r.t.Helper()
	r.await(text, func() bool { return strings.Contains(r.shown(), text) })
}

// awaitRest waits until two samples in a row are the same, and not busy.
func (r *running) awaitRest() (a Activity) {
	r.t.Helper()
	r.await("rest", func() bool {
		last := a
		a = r.Activity()
		return a.Known && !a.Busy && a == last
	})
	return a
}

func (r *running) send(text string) {
	r.t.Helper()
	if _, err := r.Write(r.t.Context(), []byte(text)); err != nil {
		r.t.Fatal(err)
	}
}

func TestWorkShowsAsBusyAndAsCPU(t *testing.T) {
	r := start(t, "sh", "-c", `echo up; read x; sh -c 'echo spinning; while :; do :; done'; :`)
	r.awaitText("up")
	before := r.awaitRest()
	r.send("\n")
	r.awaitText("spinning")
	for range 20 {
		if a := r.Activity(); !a.Busy || a.Waiting == Yes || a.CPU <= before.CPU {
			t.Fatalf("%+v idle, and %+v at work", before, a)
		}
	}
}

func TestOnlyTheForegroundCounts(t *testing.T) {
	r := start(t, "bash", "--norc", "-i")
	r.send("sh -c 'echo spin$0; while :; do :; done' ning &\n")
	r.awaitText("spinning")
	r.awaitRest()
	r.send("sh -c 'echo sleep$0; exec sleep 600' ing\n")
	r.awaitText("sleeping")
	r.awaitRest()
	r.send("\x03")
	r.await("the shell", func() bool { return r.foreground() == r.tree.Leader })
	r.send("fg\n")
	r.await("the job", func() bool { return r.foreground() != r.tree.Leader })
	if a := r.Activity(); !a.Busy {
		t.Errorf("%+v with the job in the foreground", a)
	}
}

func TestActivityWhileStopping(t *testing.T) {
	r := start(t, "cat")
	var lookers sync.WaitGroup
	for range 4 {
		lookers.Go(func() {
			for range 100 {
				r.Activity()
			}
		})
	}
	if _, err := r.Stop(Grace{}); err != nil {
		t.Error(err)
	}
	lookers.Wait()
	if a := r.Activity(); a != (Activity{}) {
		t.Errorf("%+v after the end", a)
	}
}

func TestUnread(t *testing.T) {
	for _, test := range []struct {
		mode, input string
		want        int
	}{
		{"raw", "abc", 3},
		{"icanon", "abc", 0},
		{"icanon", "abc\n", 4},
	} {
		t.Run(test.mode, func(t *testing.T) {
			r := start(t, "sh", "-c", "stty "+test.mode+"; echo up; exec sleep 600")
			r.awaitText("up")
			r.send(test.input)
			if test.want > 0 && r.Unread() == 0 {
				t.Error("input that is on its way does not count")
			}
			r.await("the count", func() bool { return r.Unread() == test.want })
		})
	}
}

func TestEcho(t *testing.T) {
	r := start(t, "sh", "-c", "read x; stty -echo; echo off; read x")
	if !r.Discipline().Echo {
		t.Error("echo is off at first")
	}
	r.send("\n")
	r.awaitText("off")
	if r.Discipline().Echo {
		t.Error("echo is still on")
	}
}

func TestALineEditorIsToldFromOtherRawModes(t *testing.T) {
	for script, want := range map[string]bool{
		"PS1=ready exec bash --norc -i":           true,
		"stty -icanon -echo; echo ready; cat":     false,
		"stty raw lnext undef; echo ready; cat":   false,
		"stty lnext undef; echo ready; read line": false,
	} {
		t.Run(script, func(t *testing.T) {
			r := start(t, "sh", "-c", script)
			r.awaitText("ready")
			if got := r.Discipline().HasLineEditor; got != want {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestSizeInPixels(t *testing.T) {
	withFd(start(t, "cat").slave, func(fd int) {
		got, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
		if want := (unix.Winsize{Row: 24, Col: 80, Xpixel: 800, Ypixel: 480}); err != nil || *got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}
