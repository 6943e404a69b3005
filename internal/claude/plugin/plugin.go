// Package plugin is the Claude Code plugin through which claude-pipe communicates with Claude Code.
//
// The plugin is three shell scripts, in files/. They share a private folder with claude-pipe:
//
//	plugin/            a copy of files/, which is passed to --plugin-dir
//	requests/NAME/     a call that waits for permission (requests.go)
//	ids                the id that each request has been given
//	first-mode         the permission mode at the first prompt (modes.go)
//	forbidden-modes    the modes in which the next prompt is blocked
//	blocked-mode       the mode in which a prompt was blocked
//	input, taken       text for the input box, before and while the editor copies it (editor.go)
//	flags              the flags with which the caller started Claude Code
//
// All state is in that folder, so a request outlives the claude-pipe process that first saw it.
package plugin

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed all:files
var files embed.FS

// A Plugin is the folder of an installed plugin. The zero value means that Claude Code runs without the plugin.
type Plugin struct{ dir string }

// Install replaces the folder dir with a new plugin, and records the caller's flags in it.
func Install(dir string, flags []string) (Plugin, error) {
	dir, absErr := filepath.Abs(dir)
	source, subErr := fs.Sub(files, "files")
	p := Plugin{dir}
	err := errors.Join(absErr, subErr)
	if err == nil {
		err = errors.Join(
			os.RemoveAll(dir),
			os.Mkdir(dir, 0o700),
			os.Mkdir(p.path("requests"), 0o700),
			os.CopyFS(p.path("plugin"), source),
			os.Chmod(p.path(editorPath), 0o700),
			p.write("flags", strings.Join(flags, "\x00")),
		)
	}
	if err != nil {
		return Plugin{}, fmt.Errorf("cannot store the plugin for Claude Code: %w", err)
	}
	return p, nil
}

// Open returns the plugin that is installed in dir, or the zero value.
func Open(dir string) Plugin {
	p := Plugin{dir}
	if !p.has("flags") {
		return Plugin{}
	}
	return p
}

// IsInstalled reports whether p is not the zero value.
func (p Plugin) IsInstalled() bool { return p.dir != "" }

// Remove deletes the plugin's folder.
func (p Plugin) Remove() {
	_ = os.RemoveAll(p.dir) // the folder is temporary, and RemoveAll("") does nothing
}

// Flag returns the argument that loads the plugin. It uses "=", because in some releases the flag takes several folders.
func (p Plugin) Flag() string { return "--plugin-dir=" + p.path("plugin") }

// IsRejected reports whether Claude Code's last output says that its release has no plugins.
func IsRejected(output string) bool { return strings.Contains(output, "unknown option '--plugin-dir") }

// Flags returns the flags that Install recorded.
func (p Plugin) Flags() []string {
	if flags := p.read("flags"); flags != "" {
		return strings.Split(flags, "\x00")
	}
	return nil
}

func (p Plugin) path(names ...string) string { return filepath.Join(p.dir, filepath.Join(names...)) }

func (p Plugin) has(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

// read returns the content of a file, or "" if the file or the plugin does not exist.
func (p Plugin) read(name string) string {
	if !p.IsInstalled() {
		return ""
	}
	content, _ := os.ReadFile(p.path(name))
	return string(content)
}

func (p Plugin) write(name, content string) error {
	return os.WriteFile(p.path(name), []byte(content), 0o600)
}
