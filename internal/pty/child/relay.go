package child

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A link is a descriptor that may lead to another terminal.
type link struct {
	fd   int
	kind linkKind
	name string // of a linkTerminal
}

type linkKind uint8

const (
	linkMaster   linkKind = iota + 1 // of a pseudo-terminal, as in script and sudo
	linkSocket                       // as in ssh and docker
	linkTerminal                     // a serial line or another terminal, as in picocom
	linkHidden                       // the system does not show it, as for sudo
)

// isTerminalName reports whether a path names a terminal device, other than /dev/tty.
func isTerminalName(path string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
	return path != "/dev/tty" && slices.ContainsFunc([]string{"/dev/tty", "/dev/pts/", "/dev/cu.", "/dev/rfcomm"}, hasPrefix)
}

// hiddenLinks is the result of linksOf for a process whose descriptors we may not read.
var hiddenLinks = []link{{fd: -1, kind: linkHidden}}

// Relays reports whether the foreground program may be a relay, such as ssh, which waits for input even while the remote command is busy.
// A relay leaves all processing to the remote terminal, and has its own descriptor (a link) that may lead to that terminal.
//
// Descriptors that the system hides, as for another user's process, count as links. Relays reads every
// descriptor, so it is too slow to poll.
func (c *Child) Relays() bool {
	return c.isTransparent() && slices.ContainsFunc(c.foregroundProcesses(), c.hasOwnLink)
}

// isTransparent reports whether the terminal passes bytes unchanged in both directions. A line editor
// leaves newline translation (ONLCR) on. telnet turns off ONLCR, but not the rest of output processing.
func (t *terminal) isTransparent() bool {
	settings := t.settings()
	if settings == nil {
		return false
	}
	processesInput := settings.Lflag&(unix.ICANON|unix.ECHO) != 0
	processesOutput := settings.Oflag&unix.OPOST != 0 && settings.Oflag&unix.ONLCR != 0
	return !processesInput && !processesOutput
}

// foregroundProcesses returns the foreground group and its helpers, without the shells above them.
func (c *Child) foregroundProcesses() []sample {
	m := c.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil
	}
	family, _ := m.sampler.family() // empty where the system shows nothing
	group := c.foreground()
	var found []sample
	isFound := map[int]bool{}
	for _, s := range family {
		if group == unknownGroup || s.group == group || isFound[s.parent] {
			isFound[s.pid] = true
			found = append(found, s)
		}
	}
	return found
}

func (t *terminal) hasOwnLink(s sample) bool {
	inherited := inheritedLinks()
	return slices.ContainsFunc(linksOf(s.pid), func(l link) bool { return l.name != t.name && !slices.Contains(inherited, l) })
}

// inheritedLinks returns the links that our caller left open, which every program inherits.
func inheritedLinks() []link {
	return slices.DeleteFunc(linksOf(unix.Getpid()), func(l link) bool {
		flags, err := unix.FcntlInt(uintptr(l.fd), unix.F_GETFD, 0)
		return err != nil || flags&unix.FD_CLOEXEC != 0
	})
}
