package child

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A Discipline describes the terminal's line discipline: how it treats input.
type Discipline struct {
	// Raw means that the program gets each byte at once, not line by line.
	Raw bool
	// Echo means that the terminal itself shows what is typed.
	Echo bool
	// EOF is the character that flushes an unfinished line.
	EOF byte
	// HasLineEditor means that the mode is raw, with the signal keys enabled and Ctrl+V (VLNEXT) disabled.
	// Readline, libedit and zsh set this mode; the standard raw and cbreak modes do not.
	HasLineEditor bool
}

// HidesInput reports whether the terminal is in canonical mode with echo off, as for a password.
func (d Discipline) HidesInput() bool { return !d.Raw && !d.Echo }

// Discipline returns the terminal's current line discipline.
func (t *terminal) Discipline() Discipline {
	settings := t.settings()
	if settings == nil {
		return Discipline{}
	}
	isRaw := settings.Lflag&unix.ICANON == 0
	hasSignalKeys := settings.Lflag&unix.ISIG != 0
	return Discipline{
		Raw:           isRaw,
		Echo:          settings.Lflag&unix.ECHO != 0,
		EOF:           settings.Cc[unix.VEOF],
		HasLineEditor: isRaw && hasSignalKeys && settings.Cc[unix.VLNEXT] == disabledCharacter,
	}
}

// settingNames has a name for each bit that changedSettings returns.
var settingNames = []string{"echo", "line editing", "signal keys", "input processing", "output processing", "control characters"}

// ChangedSettings names the terminal settings that have changed since the program started. macOS revokes a
// terminal when its session leader exits, so after that the settings are known only from a holder's report.
func (c *Child) ChangedSettings() (names []string, isKnown bool) {
	var changed byte
	now := c.settings()
	switch isRevoked := revokesAtExit && c.hasExited(); {
	case !isRevoked && now != nil && c.firstSettings != nil:
		changed = changedSettings(c.firstSettings, now)
	case c.hasExited() && len(c.lastReport()) > 0:
		changed = c.lastReport()[0]
	default:
		return nil, false
	}
	for i, name := range settingNames {
		if changed&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names, true
}

func changedSettings(first, now *unix.Termios) (bits byte) {
	local := now.Lflag ^ first.Lflag
	for i, isChanged := range []bool{
		local&unix.ECHO != 0, local&(unix.ICANON|unix.IEXTEN) != 0, local&unix.ISIG != 0,
		now.Iflag != first.Iflag, now.Oflag != first.Oflag, controlCharacters(now) != controlCharacters(first),
	} {
		if isChanged {
			bits |= 1 << i
		}
	}
	return bits
}

// controlCharacters omits VMIN and VTIME, which matter only in raw mode.
func controlCharacters(settings *unix.Termios) string {
	characters := settings.Cc
	characters[unix.VMIN] = 0
	characters[unix.VTIME] = 0
	return string(characters[:])
}

// settings returns nil once the terminal is closed.
func (t *terminal) settings() (settings *unix.Termios) {
	withFd(t.slave, func(fd int) {
		if got, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			settings = got
		}
	})
	return settings
}

// readsTimeOut reports whether the terminal itself ends a read after a short
// time without input, as after stty raw min 0 time 5.
func (t *terminal) readsTimeOut() bool {
	settings := t.settings()
	if settings == nil {
		return false
	}
	if settings.Lflag&unix.ICANON != 0 || settings.Cc[unix.VMIN] != 0 { // a read waits for input
		return false
	}
	timeout := time.Duration(settings.Cc[unix.VTIME]) * time.Second / 10
	return timeout > 0 && timeout <= shortTimeout
}

// unknownGroup means that there is no foreground group, or that the system does not report it, as in gVisor.
const unknownGroup = 0

// foreground returns the id of the foreground process group, or unknownGroup.
func (t *terminal) foreground() int {
	group := unknownGroup
	withFd(t.master, func(fd int) {
		if got, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil {
			group = got
		}
	})
	return group
}

// passThrough turns off echo and output processing, so that the output is exactly what the program writes.
func (t *terminal) passThrough() error {
	settings := t.settings()
	if settings == nil {
		return os.ErrClosed
	}
	settings.Oflag &^= unix.OPOST
	settings.Lflag &^= unix.ECHO
	return t.apply(settings)
}

func (t *terminal) apply(settings *unix.Termios) error {
	err := os.ErrClosed
	withFd(t.slave, func(fd int) { err = unix.IoctlSetTermios(fd, setTermios, settings) })
	return err
}
