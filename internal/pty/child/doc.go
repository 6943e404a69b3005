// Package child runs a program on a pseudo-terminal, reports whether the program is busy or waiting for
// input, and kills it together with all its descendants.
//
// Start reading at [Start], then [Child.Read] and [Child.Write],
// [Child.Activity] and [Child.Stop].
//
// A process may have one Child at a time. It must start any other command with [RunBeside], because a Child
// reaps all children of this process.
//
// # Systems
//
// On Linux this process is a subreaper, so no descendant is lost, and /proc
// shows what each thread waits for. macOS has neither. There, descendants are
// tracked by repeated scans, and what a process waits for is always [Unsure].
//
// Sandboxes and emulators omit or falsify some information, so each facility is tested once before it is used:
//
//	facility                  tested by         fallback
//	the subreaper call        becomeSubreaper   descendants are tracked, as on macOS
//	an empty read             openSlave         blocked readers are not detected
//	a thread's system call    showsCalls        what a thread waits for is Unsure
//	the CPU clock             showsEveryRun     each sample reads everything again
//	the foreground group      foreground        every job of the session counts
//	the process table         hasTable          known processes, their groups and children
//
// The build tag macmodel gives a Linux build only the abilities of macOS, so
// that tests can run the logic for macOS without a Mac:
//
//	build      logic                                     asks the system through
//	Linux      os_linux, sampler_linux, sleeper_linux    proc_linux, tty_linux
//	macOS      macos                                     os_darwin
//	macmodel   macos                                     macmodel_linux, proc_linux, tty_linux
package child
