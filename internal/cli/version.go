package cli

import "runtime/debug"

// release is the version of this source tree. The Makefile reads it too.
const release = "0.1.0"

// version adds the commit, if the go command has recorded one.
func version() string {
	const shortHash = 12
	revision := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				revision = setting.Value[:min(len(setting.Value), shortHash)] + revision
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
