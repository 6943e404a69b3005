package cli

import (
	"cmp"
	"runtime/debug"
)

// release is the version of this source tree. The Makefile reads it too.
const release = "0.1.0"

// commit is set by the Makefile. Other builds use what the go command recorded.
var commit string

func version() string {
	revision := cmp.Or(commit, recordedRevision())
	if revision == "" {
		return release
	}
	return release + " (" + revision + ")"
}

// recordedRevision returns the commit that the go command built from, or "".
func recordedRevision() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	var hash, suffix string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			hash = setting.Value[:min(len(setting.Value), 12)]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			suffix = "-dirty"
		}
	}
	return hash + suffix
}
