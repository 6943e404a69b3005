//go:build !macmodel

package child

import (
	"fmt"
	"os"
	"syscall"
	"testing"
)

var (
	waiting        = Activity{Waiting: Yes}
	waitingBriefly = Activity{Waiting: Yes, WakesItself: true}
	wakesItself    = Activity{Waiting: No, WakesItself: true}
	blocked        = Activity{Waiting: No}
)

// python returns a command that says "up" and then runs code. It has a pipe r that nobody writes to.
func python(code string) []string {
	const prelude = `import os, select, socket, threading, time, tty
r, w = os.pipe()
print('up', flush=True)
`
	return []string{"python3", "-c", prelude + code}
}

func TestWaiting(t *testing.T) {
	self, _ := os.Executable()
	for _, test := range []struct {
		name string
		args []string
		want Activity
	}{
		{"read", python("os.read(0, 1)"), waiting},
		{"read with VTIME", []string{"sh", "-c", "stty raw min 0 time 5; echo up; while :; do cat; done"}, waitingBriefly},
		{"read of a pipe", python("os.read(r, 1)"), blocked},
		{"read of another terminal", python("os.read(os.openpty()[1], 1)"), blocked},
		{"reader thread", python("threading.Thread(target=os.read, args=(0, 1)).start(); time.sleep(600)"), waiting},
		{"sleep", python("time.sleep(600)"), wakesItself},
		{"raw sleep", []string{"bash", "-c", "stty raw; echo up; sleep 600; :"}, wakesItself},
		{"select", python("select.select([r, 0], [], [])"), waiting},
		{"select of a high descriptor", python("select.select([os.dup2(0, 200)], [], [])"), waiting},
		{"select of /dev/tty", python("select.select([open('/dev/tty')], [], [])"), waiting},
		{"select with a long timeout", python("select.select([0], [], [], 600)"), waiting},
		{"select with a short timeout", python("while 1: select.select([0], [], [], .2)"), waitingBriefly},
		{"select of a pipe", python("select.select([r], [], [0])"), blocked},
		{"poll", python("p = select.poll(); p.register(r); p.register(0, select.POLLIN); p.poll()"), waiting},
		{"poll with a short timeout", python("p = select.poll(); p.register(0, select.POLLIN)\nwhile 1: p.poll(200)"), waitingBriefly},
		{"a reader beside a poller", python("threading.Thread(target=os.read, args=(0, 1)).start()\nwhile 1: select.select([0], [], [], .2)"), waiting},
		{"poll for a hang-up", python("p = select.poll(); p.register(0, 0); p.poll(600000)"), wakesItself},
		{"epoll", python("e = select.epoll(); e.register(0, select.EPOLLIN); e.poll()"), waiting},
		{"epoll of a pipe", python("e = select.epoll(); e.register(r, select.EPOLLIN); e.poll()"), blocked},
		{"epoll of many", python("e = select.epoll()\nfor fd in [os.dup(r) for _ in range(200)] + [0]: e.register(fd, select.EPOLLIN)\ne.poll()"), waiting},
		{"epoll in a select", python("e = select.epoll(); e.register(0, select.EPOLLIN); select.select([e], [], [])"), waiting},
		{"a peer may have the terminal", python("tty.setraw(0); a, b = socket.socketpair(); a.recv(1)"), Activity{Waiting: Unsure}},
		{"a daemon has the terminal", python("if not os.fork(): os.setsid(); os.fork() or select.select([0], [], []); os._exit(0)\nos.read(r, 1)"), waiting},
		{"a child in its own group", python("if not os.fork(): os.setpgid(0, 0); time.sleep(600)\nos.wait()"), wakesItself},
		{"Go", []string{self, goProgram, "-"}, waiting},
		{"Go on /dev/tty", []string{self, goProgram, "/dev/tty"}, waiting},
		{"node", []string{"node", "-e", "process.stdin.setRawMode(true).on('data', () => {}); console.log('up')"}, waiting},
		{"node on a timer", []string{"node", "-e", "setTimeout(() => {}, 6e5); console.log('up')"}, wakesItself},
		{"readline", []string{"python3", "-i", "-c", "import os, readline; os.environ['PYTHON_BASIC_REPL'] = '1'; print('up')"}, waiting},
		{"bash", []string{"env", "PS1=up", "bash", "--norc", "-i"}, waiting},
		{"zsh", []string{"zsh", "-f", "-c", "PS1=up exec zsh -f -i"}, waiting},
		{"vim", []string{"vim", "-u", "NONE", "-i", "NONE", "-n", "up"}, waiting},
		{"less", []string{"less", "-f", "-Psup", "/dev/null"}, waiting},
		{"fzf", []string{"fzf", "--prompt", "up"}, waiting},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := start(t, test.args...)
			r.awaitText("up")
			r.awaitActivity(test.want)
		})
	}
}

func TestOnlyReads(t *testing.T) {
	for code, want := range map[string]Activity{
		"os.read(0, 1)":                   {OnlyReads: true, ReadsAlone: true},
		"select.select([0], [], [])":      {OnlyReads: true, ReadsAlone: true},
		"select.select([0], [], [], 600)": {},
		"select.select([r, 0], [], [])":   {},
		"threading.Thread(target=os.read, args=(0, 1)).start(); os.read(r, 1)": {OnlyReads: true},
		"os.fork() or os.read(r, 1); os.fork() or os.read(0, 1); os.wait()":    {OnlyReads: true},
	} {
		t.Run(code, func(t *testing.T) {
			r := start(t, python(code)...)
			r.awaitActivity(waiting)
			for range 2 { // the second takes the fast path
				if got := r.Activity(); got.OnlyReads != want.OnlyReads || got.ReadsAlone != want.ReadsAlone {
					t.Errorf("got %+v", got)
				}
			}
		})
	}
}

func TestWaitingFollowsTheProgram(t *testing.T) {
	r := start(t, python("input(); print('asleep', flush=True); time.sleep(600)")...)
	r.awaitActivity(waiting)
	signal := func(signal syscall.Signal) {
		if err := syscall.Kill(-r.tree.Leader, signal); err != nil {
			t.Fatal(err)
		}
	}
	signal(syscall.SIGSTOP)
	r.awaitActivity(blocked)
	signal(syscall.SIGCONT)
	r.awaitActivity(waiting)
	r.send("\n")
	r.awaitText("asleep")
	if a := r.Activity(); a.Waiting != No {
		t.Errorf("%+v after the line was read", a)
	}
}

func TestParseCall(t *testing.T) {
	for line, want := range map[string]bool{
		"0 0x3 0x7f57cc886000 0x20000 0x22 0xffffffff 0x0 0x7ffc3b0aff38 0x7f57cca022ad\n": true,
		"3 0x0 0xffd2c0fc 0x1 0x0 0x0 0x0 0xffd2c0a0 0xf7f1d579\n":                         false, // 32 bits
		"-1 0x7ffc3b0aff38 0x7f57cca022ad\n":                                               false, // not in a call
	} {
		if _, ok := parseCall(line); ok != want {
			t.Errorf("%q: got %v", line, ok)
		}
	}
}

func BenchmarkActivity(b *testing.B) {
	const twentyThreads = "for (let i = 0; i < 9; i++) new worker_threads.Worker('setInterval(() => {}, 6e5)', {eval: true}); fs.stat('.', () => {});"
	for name, args := range map[string][]string{
		"python": {"python3", "-i", "-c", "import readline; print('up')"},
		"node":   {"node", "-e", twentyThreads + "process.stdin.on('data', () => {}); console.log('up')"},
	} {
		for _, state := range []string{"still", "after-running"} {
			b.Run(name+"/"+state, func(b *testing.B) {
				r := start(b, args...)
				r.awaitText("up")
				r.awaitActivity(waiting)
				for b.Loop() {
					if state != "still" {
						r.monitor.sampler.views = nil
					}
					r.Activity()
				}
			})
		}
	}
}

// awaitActivity waits for one that is as wanted, CPU aside.
func (r *running) awaitActivity(want Activity) {
	r.t.Helper()
	want.Known = true
	r.await(fmt.Sprintf("%+v", want), func() bool {
		got := r.Activity()
		got.CPU = 0
		got.OnlyReads = false // these two have a test of their own
		got.ReadsAlone = false
		return got == want
	})
}
