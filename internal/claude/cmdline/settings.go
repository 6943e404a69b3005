package cmdline

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/format/textenc"
)

// managedFolders have the settings of an organisation, on Linux and on macOS.
var managedFolders = []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode"}

// NamedMode returns the permission mode that claude -p would take from the arguments or from the settings, or "".
func NamedMode(args []string, dir string) string {
	flags := valuesByFlag(args)
	if _, bypasses := flags["--dangerously-skip-permissions"]; bypasses {
		return bypassMode
	}
	if modes := flags["--permission-mode"]; len(modes) > 0 {
		return modes[len(modes)-1]
	}
	for _, source := range slices.Backward(settingsSources(flags, dir)) {
		mode := source.mode()
		isWide := mode == AutoMode || mode == bypassMode
		isKnown := isWide || onlyAsksOrDenies(mode) || mode == "acceptEdits" || mode == "plan"
		switch {
		case mode == "":
			continue
		case !isKnown, isWide && source.isProjects: // a repository cannot grant itself those
			return ""
		}
		return mode
	}
	return ""
}

// A source is a file of settings, or the settings themselves.
type source struct {
	path       string
	text       string
	isProjects bool
}

// settingsSources returns those that Claude Code reads. A later one wins.
func settingsSources(flags map[string][]string, dir string) []source {
	chosen, isLimited := flags["--setting-sources"]
	reads := func(name string) bool {
		return !isLimited || among(strings.ReplaceAll(strings.Join(chosen, " "), ",", " "), name)
	}
	var sources []source
	if reads("user") {
		sources = append(sources, source{path: filepath.Join(transcript.Config(dir), "settings.json")})
	}
	if reads("project") {
		sources = append(sources, source{path: filepath.Join(dir, ".claude/settings.json"), isProjects: true})
	}
	if reads("local") {
		sources = append(sources, source{path: filepath.Join(dir, ".claude/settings.local.json"), isProjects: true})
	}
	if given := flags["--settings"]; len(given) > 0 {
		sources = append(sources, givenSource(given[len(given)-1], dir))
	}
	for _, folder := range managedFolders {
		parts, _ := filepath.Glob(filepath.Join(folder, "managed-settings.d/*.json")) // the pattern is well formed
		for _, path := range slices.Concat([]string{filepath.Join(folder, "managed-settings.json")}, parts) {
			sources = append(sources, source{path: path})
		}
	}
	return sources
}

func givenSource(value, dir string) source {
	switch {
	case strings.HasPrefix(strings.TrimSpace(value), "{"):
		return source{text: value}
	case filepath.IsAbs(value):
		return source{path: value}
	}
	return source{path: filepath.Join(dir, value)}
}

// mode returns permissions.defaultMode, or "" if the settings have none or cannot be read.
func (s source) mode() string {
	var in io.Reader = strings.NewReader(s.text)
	if s.path != "" {
		if info, err := os.Stat(s.path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
			return ""
		}
		file, err := os.Open(s.path)
		if err != nil {
			return ""
		}
		defer file.Close()
		in = textenc.Decode(file)
	}
	var settings struct {
		Permissions struct {
			DefaultMode string `json:"defaultMode"`
		} `json:"permissions"`
	}
	_ = json.NewDecoder(in).Decode(&settings) // Claude Code itself reports a broken file
	return settings.Permissions.DefaultMode
}
