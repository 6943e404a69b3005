package cli

import (
	"cmp"
	"runtime/debug"
)

// Release is the version of this source tree. The Makefile reads it too.
const Release = "0.1.0"

// commit is set by the Makefile. Other builds use what the go command recorded.
var commit string

// Commit returns the commit that the tools were built from, or "".
func Commit() string { return cmp.Or(commit, recordedRevision()) }

// Version returns the release, and the commit if it is known.
func Version() string {
	revision := Commit()
	if revision == "" {
		return Release
	}
	return Release + " (" + revision + ")"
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
