package transcript

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"
)

const suffix = ".jsonl"

// NewID returns a random id for a session: a UUID of version 4.
func NewID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// IsID reports whether text has the form of a session's id.
func IsID(text string) bool {
	matched, _ := regexp.MatchString(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`, text)
	return matched
}

// Projects returns the folder that has the transcripts of a Claude Code that runs in dir.
func Projects(dir string) string {
	config := os.Getenv("CLAUDE_CONFIG_DIR")
	if config == "" {
		home, _ := os.UserHomeDir() // without one, no transcript is found
		config = filepath.Join(home, ".claude")
	}
	if !filepath.IsAbs(config) {
		config = filepath.Join(dir, config)
	}
	return filepath.Join(config, "projects")
}

// A Finder looks for turns in the transcripts of one session, or of any.
type Finder struct {
	projects string
	id       string // or "" for any
	files    map[string]*File

	// What was there when Mark was called.
	marked time.Time
	sizes  map[string]int64
}

// NewFinder returns a finder for the session with that id, or for any if it is "".
func NewFinder(projects, id string) *Finder {
	return &Finder{projects: projects, id: id, files: map[string]*File{}}
}

// Mark makes Find overlook every turn that has begun by now.
func (f *Finder) Mark() { f.marked, f.sizes = time.Now(), f.list() }

// list returns the size of each transcript.
func (f *Finder) list() map[string]int64 {
	sizes := map[string]int64{}
	folders, _ := os.ReadDir(f.projects) // Claude Code makes it when it first needs it
	for _, folder := range folders {
		dir := filepath.Join(f.projects, folder.Name())
		for _, name := range f.names(dir) {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				sizes[path] = info.Size()
			}
		}
	}
	return sizes
}

func (f *Finder) names(dir string) (names []string) {
	if f.id != "" {
		return []string{f.id + suffix}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && !strings.HasPrefix(id, "agent-") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Find returns the turns that have begun since the mark, each file's in order.
// The error says why there may be others, or why there are none.
func (f *Finder) Find() (turns []*Turn, err error) {
	found := false
	for path, size := range f.list() {
		before, existed := f.sizes[path]
		found = true
		if size == before {
			continue
		}
		if f.files[path] == nil {
			f.files[path] = newFile(path)
		}
		if failure := f.files[path].update(); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			err = failure
		}
		for _, turn := range f.files[path].turns {
			// A fork is a new file that starts with a copy of the old turns.
			isCopy := !existed && turn.Opening.isBefore(f.marked)
			if turn.offset >= before && !isCopy {
				turns = append(turns, turn)
			}
		}
	}
	if !found {
		return nil, fmt.Errorf("there is no transcript of the session in %s", f.projects)
	}
	return turns, err
}

// SamePrompt reports whether two prompts differ only in what is not seen, which Claude Code may change.
func SamePrompt(a, b string) bool { return Visible(a) == Visible(b) }

// Visible returns text without white space, controls and the like.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text)
}
