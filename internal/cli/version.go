package cli

import "runtime/debug"

// release is the version of this source tree. The Makefile reads it too.
const release = "0.1.0"

// commit is set by the Makefile. Other builds use what the go command recorded.
var commit string

func version() string {
	revision := commit
	if info, ok := debug.ReadBuildInfo(); ok && revision == "" {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				revision = setting.Value[:min(len(setting.Value), 12)] + revision
			case setting.Key == "vcs.modified" && setting.Value == "true":
				revision += "-dirty"
			}
		}
	}
	if revision == "" {
		return release
	}
	return release + " (" + revision + ")"
}
