package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const suffix = ".jsonl"

// Config returns the configuration folder of a Claude Code that runs in dir.
func Config(dir string) string {
	config := os.Getenv("CLAUDE_CONFIG_DIR")
	if config == "" {
		home, _ := os.UserHomeDir() // without a home folder, no transcript is found
		config = filepath.Join(home, ".claude")
	}
	if !filepath.IsAbs(config) {
		config = filepath.Join(dir, config)
	}
	return config
}

// Projects returns the folder that has the transcripts of a Claude Code that runs in dir.
func Projects(dir string) string { return filepath.Join(Config(dir), "projects") }

// Latest returns the id of the conversation that was last active in the folder dir, or "".
func Latest(dir string) string {
	dir, _ = filepath.Abs(dir) // a folder that cannot be resolved has no transcripts
	dir, _ = filepath.EvalSymlinks(dir)
	project := filepath.Join(Projects(dir), regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-"))
	var latest string
	var latestTime time.Time
	for _, name := range new(Finder).names(project) {
		path := filepath.Join(project, name)
		info, err := os.Stat(path)
		if err != nil || !info.ModTime().After(latestTime) {
			continue
		}
		if f := newFile(path); f.update() == nil && len(f.turns) > 0 {
			latest, latestTime = strings.TrimSuffix(name, suffix), info.ModTime()
		}
	}
	return latest
}

// A Finder looks for turns in the transcripts of one session, or of any.
type Finder struct {
	// LeaveCommands means that turns do not wait for background commands, so only sub-agents count as tasks.
	LeaveCommands bool
	// Since, if set, makes Find skip the transcripts that have not changed since that time.
	Since time.Time

	projects string
	id       string // or "" for any
	files    map[string]*file

	// The time of the call to Mark, and the size of each transcript at that time.
	markedAt    time.Time
	markedSizes map[string]int64
}

// NewFinder returns a finder for the session with that id, or for any if it is "".
func NewFinder(projects, id string) *Finder {
	return &Finder{projects: projects, id: id, files: map[string]*file{}}
}

// Mark makes Find skip every turn that has already begun.
func (f *Finder) Mark() {
	f.markedAt = time.Now()
	f.markedSizes = f.sizes()
}

// Find returns the turns that have begun since Mark, in order within each file. An error explains why turns may be missing.
func (f *Finder) Find() ([]*Turn, error) {
	sizes := f.sizes()
	if len(sizes) == 0 {
		return nil, fmt.Errorf("there is no transcript of the session in %s", f.projects)
	}
	var turns []*Turn
	var failure error
	for path, size := range sizes {
		if size == f.markedSizes[path] {
			continue
		}
		if f.files[path] == nil {
			f.files[path] = newFile(path)
		}
		if err := f.files[path].update(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
		f.files[path].leavesCommands = f.LeaveCommands
		for _, turn := range f.files[path].turns {
			if f.beganAfterMark(turn) {
				turns = append(turns, turn)
			}
		}
	}
	return turns, failure
}

// beganAfterMark uses the turn's offset in its file. For a file created after Mark it uses the timestamp
// instead, because a fork of a session starts with a copy of the old turns:
//
//	user  Why?  (timestamp before the mark)
//	…
//	user  Why?  (timestamp after it)
func (f *Finder) beganAfterMark(turn *Turn) bool {
	if size, existed := f.markedSizes[turn.file.path]; existed {
		return turn.offset >= size
	}
	return !turn.Opening.isBefore(f.markedAt)
}

// sizes returns the size of each transcript, by its path.
func (f *Finder) sizes() map[string]int64 {
	sizes := map[string]int64{}
	folders, _ := os.ReadDir(f.projects) // Claude Code creates the folder on first use
	for _, folder := range folders {
		dir := filepath.Join(f.projects, folder.Name())
		for _, name := range f.names(dir) {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !isOlder(info, f.Since) {
				sizes[path] = info.Size()
			}
		}
	}
	return sizes
}

// isOlder reports whether a file was surely last changed before a time.
func isOlder(info fs.FileInfo, t time.Time) bool {
	resolution := 50 * time.Millisecond // file timestamps are coarser than the system clock
	if info.ModTime().Nanosecond() == 0 {
		resolution = 2 * time.Second // the resolution of the coarsest file system
	}
	return info.ModTime().Add(resolution).Before(t)
}

// names returns the names to look for in a project's folder. A file agent-ID.jsonl is a sub-agent's.
func (f *Finder) names(dir string) []string {
	if f.id != "" {
		return []string{f.id + suffix}
	}
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, suffix) && !isAgentFile(name) {
			names = append(names, name)
		}
	}
	return names
}
