package child

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file only makes system calls. The logic is in macos.go, where tests on Linux can run it.

const (
	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETA
	countInput = 0x4004667f // FIONREAD

	disabledCharacter = 0xff // _POSIX_VDISABLE

	// errNoTerminal is the error from opening a pseudo-terminal when all are in use.
	errNoTerminal = unix.ENXIO
)

// From XNU's bsd/sys/proc.h, proc_info.h and syscalls.master.
const (
	stateStopped = 4 // SSTOP
	stateZombie  = 5 // SZOMB

	sysProcInfo     = 336
	callListPids    = 1 // PROC_INFO_CALL_LISTPIDS
	callPidInfo     = 2 // PROC_INFO_CALL_PIDINFO
	listByParent    = 6 // PROC_PPID_ONLY
	flavourTaskInfo = 4 // PROC_PIDTASKINFO

	callFileInfo    = 3 // PROC_INFO_CALL_PIDFDINFO
	flavourFiles    = 1 // PROC_PIDLISTFDS
	flavourFilePath = 2 // PROC_PIDFDVNODEPATHINFO
	typeVnode       = 1 // PROX_FDTYPE_VNODE
	typeSocket      = 2 // PROX_FDTYPE_SOCKET
)

// procTaskInfo is struct proc_taskinfo.
type procTaskInfo struct {
	_            [2]uint64 // sizes
	user, system uint64    // in ticks of mach_absolute_time
	_            [2]uint64 // the same for live threads
	_            [10]int32 // from the policy to the number of threads
	running      int32
	_            int32 // priority
}

func canList() bool { return true }

// processes returns every live process. A sandbox may refuse this call but still allow inspect and groupMembers.
func processes() ([]process, error) {
	all, err := liveProcesses("kern.proc.all")
	if err != nil {
		return nil, explainNoTable(err)
	}
	return all, nil
}

func groupMembers(group int) ([]process, error) { return liveProcesses("kern.proc.pgrp", group) }

func liveProcesses(name string, args ...int) (live []process, err error) {
	infos, err := unix.SysctlKinfoProcSlice(name, args...)
	for i := range infos {
		if p := describe(&infos[i]); !p.zombie {
			live = append(live, p)
		}
	}
	return live, err
}

func inspect(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid == 0 { // here pid 0 means no process, though on macOS it is the kernel
		return process{}, false
	}
	return describe(info), true
}

func describe(info *unix.KinfoProc) process {
	pid := int(info.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return process{
		identity: identity{pid: pid, started: uint64(info.Proc.P_starttime.Nano())},
		parent:   int(info.Eproc.Ppid),
		group:    int(info.Eproc.Pgid),
		session:  session,
		zombie:   info.Proc.P_stat == stateZombie,
		stopped:  info.Proc.P_stat == stateStopped,
	}
}

func nameOf(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}

// ignoredSignals returns a bit mask in which signal n is bit n-1.
func ignoredSignals(pid int) uint64 {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return uint64(info.Proc.P_sigignore)
}

// childrenOf is libproc's proc_listchildpids.
func childrenOf(parent int) (children []int) {
	var pids [512]int32
	size, _, errno := unix.Syscall6(sysProcInfo, callListPids, listByParent, uintptr(parent), 0,
		uintptr(unsafe.Pointer(&pids)), unsafe.Sizeof(pids))
	if errno != 0 || size >= unsafe.Sizeof(pids) { // a full buffer may be truncated
		return childrenByScan(parent)
	}
	for _, pid := range pids[:size/unsafe.Sizeof(pids[0])] {
		children = append(children, int(pid))
	}
	return children
}

// taskInfo is libproc's proc_pidinfo. It fails for another user's process.
func taskInfo(pid int) (cpu time.Duration, running int, ok bool) {
	var info procTaskInfo
	size, _, errno := unix.Syscall6(sysProcInfo, callPidInfo, uintptr(pid), flavourTaskInfo, 0,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 || size != unsafe.Sizeof(info) {
		return 0, 0, false
	}
	return time.Duration(float64(info.user+info.system) * nanosecondsPerTick()), int(info.running), true
}

// linksOf is libproc's proc_pidinfo, for a process's first descriptors.
func linksOf(pid int) (links []link) {
	var files [1024]struct{ fd, kind int32 } // struct proc_fdinfo
	size, _, errno := unix.Syscall6(sysProcInfo, callPidInfo, uintptr(pid), flavourFiles, 0,
		uintptr(unsafe.Pointer(&files)), unsafe.Sizeof(files))
	if errno == unix.EPERM {
		return hiddenLinks
	}
	if errno != 0 {
		return nil
	}
	for _, file := range files[:size/unsafe.Sizeof(files[0])] {
		fd := int(file.fd)
		switch {
		case file.kind == typeVnode && pathOf(pid, fd) == "/dev/ptmx":
			links = append(links, link{fd: fd, kind: linkMaster})
		case file.kind == typeSocket:
			links = append(links, link{fd: fd, kind: linkSocket})
		case file.kind == typeVnode && isTerminalName(pathOf(pid, fd)):
			links = append(links, link{fd: fd, kind: linkTerminal, name: pathOf(pid, fd)})
		}
	}
	return links
}

// pathOf is libproc's proc_pidfdinfo. It returns "" if that fails.
func pathOf(pid, fd int) string {
	var info struct { // struct vnode_fdinfowithpath
		_    [24]byte  // struct proc_fileinfo
		_    [152]byte // struct vnode_info
		path [1024]byte
	}
	_, _, errno := unix.Syscall6(sysProcInfo, callFileInfo, uintptr(pid), flavourFilePath, uintptr(fd),
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(info.path[:])
}

var nanosecondsPerTick = sync.OnceValue(func() float64 {
	frequency, err := unix.SysctlUint64("hw.tbfrequency")
	if err != nil || frequency == 0 {
		return 1
	}
	return float64(time.Second) / float64(frequency)
})

func cpuTime(pid int) time.Duration {
	cpu, _, _ := taskInfo(pid)
	return cpu
}

// visibleEnvironment returns a process's arguments and environment. For a program
// that is part of the system, macOS leaves the environment out.
func visibleEnvironment(pid int) []byte {
	args, _ := unix.SysctlRaw("kern.procargs2", pid)
	return args
}

func inputPending(fd int) bool { return inputCount(fd) > 0 }
