// Package child runs a program on a pseudo-terminal, tells whether it is at
// work or waits for input, and ends it together with all that it has started.
//
// Start reading at [Start], then [Child.Read] and [Child.Write],
// [Child.Activity] and [Child.Stop].
//
// A process may have one Child at a time, and must start anything else
// with [RunBeside], because a Child reaps every process that ends below this one.
//
// # Systems
//
// On Linux this process is a subreaper, so no descendant is lost, and /proc
// shows what each thread waits for. macOS has neither. There, descendants are
// tracked by repeated scans, and what a process waits for is always [Unsure].
//
// Sandboxes and emulators show less, or mislead, so each sign is tried once before it is used:
//
//	sign                      tried by          without it
//	the subreaper call        becomeSubreaper   descendants are tracked, as on macOS
//	an empty read             openSlave         a blocked reader is not looked for
//	a thread's system call    showsCalls        what a thread waits for is Unsure
//	the CPU clock             showsEveryRun     each sample reads everything again
//	the foreground group      foreground        every job of the session counts
//	the table of processes    hasTable          known processes, their groups and children
//
// The build tag macmodel gives a Linux build only the abilities of macOS, so
// that tests can run the logic for macOS without a Mac:
//
//	build      logic                                     asks the system through
//	Linux      os_linux, sampler_linux, sleeper_linux    proc_linux, tty_linux
//	macOS      macos                                     os_darwin
//	macmodel   macos                                     macmodel_linux, proc_linux, tty_linux
package child
