package child

import (
	"bytes"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// MaxLine is the longest line that canonical mode takes without cutting it.
	MaxLine = 1000

	hasSubreaper = false
	getTermios   = unix.TIOCGETA
	setTermios   = unix.TIOCSETA

	fionread    = 0x4004667f
	stateZombie = 5
)

func sessionLeader() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true, Setctty: true} }

// macOS gives orphans to launchd, so they are found by their session or their mark.
func adoptOrphans() []process { return nil }
func hasChildren() bool       { return true }

func processes() (all []process) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		if p := describe(&infos[i]); !p.zombie {
			all = append(all, p)
		}
	}
	return all
}

func inspect(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return describe(info), true
}

func describe(info *unix.KinfoProc) process {
	pid := int(info.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return process{
		pid: pid, parent: int(info.Eproc.Ppid), session: session,
		started: uint64(info.Proc.P_starttime.Nano()), zombie: info.Proc.P_stat == stateZombie,
	}
}

func hasInEnvironment(pid int, entry string) bool {
	args, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(args, []byte(entry+"\x00"))
}

func inputPending(fd int) bool {
	n, _ := unix.IoctlGetInt(fd, fionread)
	return n > 0
}

func beingRead(int) bool { return false }
