package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxLine is the longest entry that is read. A longer one counts as damage.
const maxLine = 128 << 20

// A Turn is a prompt, and the entries that have resulted from it so far.
type Turn struct {
	Prompt string
	// Opening is the prompt's entry, and Entries are the later ones.
	Opening *Entry
	Entries []*Entry
	// Previous is the preceding turn in the conversation, or nil.
	Previous *Turn

	file    *file
	offset  int64 // the position of the prompt in the file
	damaged bool  // a line that may belong to this turn cannot be parsed
}

// IsMisfiled reports whether the turn is in a file that is not named after its session, so that
// resuming the session omits the turn. Claude Code 1.0.128 does that to some resumed conversations.
func (t *Turn) IsMisfiled() bool {
	return t.Opening.SessionID != "" && !strings.EqualFold(filepath.Base(t.file.path), t.Opening.SessionID+suffix)
}

// IsActiveSince reports whether the turn's last message is known to be from that time or later.
func (t *Turn) IsActiveSince(since time.Time) bool {
	last := t.Opening
	for _, e := range t.Entries {
		if e.IsMessage() {
			last = e
		}
	}
	written, err := time.Parse(time.RFC3339, last.Timestamp)
	return err == nil && !written.Before(since)
}

// A file is a transcript that may still be growing.
type file struct {
	path           string
	read           int64 // the offset after the last complete line
	cut            bool  // an unfinished line follows that offset
	turns          []*Turn
	totals         Totals
	leavesCommands bool // a copy of Finder.LeaveCommands

	ofAgents   []*Entry         // the entries of sub-agents, which belong to no turn
	agentFiles map[string]*file // the transcripts of this session's sub-agents, by path

	turnOf map[string]*Turn // the turn of each entry, by the entry's id
	// early has the entries that were written before one of their ancestors, by their parent's id.
	// The id of each such entry is a key too, so that its own children are known to be early.
	early map[string][]*Entry
}

func newFile(path string) *file {
	return &file{path: path, agentFiles: map[string]*file{}, turnOf: map[string]*Turn{}, early: map[string][]*Entry{}}
}

// update reads the lines that have been added.
func (f *file) update() error {
	in, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer in.Close()
	if info, err := in.Stat(); err == nil && info.Size() < f.read { // the file has been rewritten
		*f = *newFile(f.path)
	}
	if _, err := in.Seek(f.read, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	lines.Split(f.splitLines)
	f.cut = false
	for lines.Scan() {
		f.add(lines.Bytes())
		f.read += int64(len(lines.Bytes()))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s has a line of over %d MiB", f.path, maxLine>>20)
	}
	return lines.Err()
}

// splitLines keeps the line ends, and leaves an unfinished line for the next update.
func (f *file) splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	f.cut = atEOF && len(data) > 0
	return 0, nil, nil
}

// add parses one line, and stores its entry unless the entry is a duplicate.
func (f *file) add(line []byte) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	entry, err := parseEntry(line)
	if err != nil {
		if turn := f.latest(); turn != nil {
			turn.damaged = true
		}
		return
	}
	if entry.Sidechain {
		f.ofAgents = append(f.ofAgents, entry)
		return
	}
	if _, isRepeat := f.turnOf[entry.UUID]; isRepeat {
		return
	}
	if entry.Type == "cost-state" {
		f.totals = entry.Totals
	}
	f.place(entry)
}

// place adds an entry to its parent's turn, which need not be the latest turn. Two runs can write to one file at once:
//
//	user       One?  (uuid a)
//	user       Two?  (uuid b)
//	assistant  One.  (parentUuid a)
//
// An entry whose parent is missing is added to the latest turn.
func (f *file) place(entry *Entry) {
	turn := f.turnOf[entry.Parent]
	if turn == nil {
		turn = f.latest()
	}
	isEarly := f.isEarly(entry)
	if isEarly {
		children := f.early[entry.UUID]
		f.early[entry.Parent] = append(f.early[entry.Parent], entry)
		f.early[entry.UUID] = children // creates the key, even if there are no children yet
	}
	switch {
	case entry.isPrompt():
		turn = &Turn{
			Prompt:   entry.promptText(),
			Opening:  entry,
			Previous: turn,
			file:     f,
			offset:   f.read,
		}
		f.turns = append(f.turns, turn)
	case turn != nil && entry.bearsOnAnswer():
		turn.Entries = append(turn.Entries, entry)
	}
	if entry.UUID != "" {
		f.turnOf[entry.UUID] = turn
	}
	if !isEarly {
		f.moveEarlyChildren(entry.UUID)
	}
}

// isEarly reports whether an entry may have to move to another turn, because one of its
// ancestors has yet to be written. On a busy machine an answer can come before its prompt:
//
//	assistant  New.  (parentUuid u1)
//	user       Now   (uuid u1)
func (f *file) isEarly(entry *Entry) bool {
	if entry.Parent == "" || entry.UUID == "" || entry.isPrompt() {
		return false
	}
	_, hasParent := f.turnOf[entry.Parent]
	_, parentIsEarly := f.early[entry.Parent]
	return !hasParent || parentIsEarly
}

// moveEarlyChildren moves the entries that were written before their parent, and their descendants, into the parent's turn.
func (f *file) moveEarlyChildren(parent string) {
	children := f.early[parent]
	delete(f.early, parent)
	for _, child := range children {
		if from := f.turnOf[child.UUID]; from != nil {
			from.Entries = slices.DeleteFunc(from.Entries, func(e *Entry) bool { return e == child })
		}
		f.place(child)
	}
}

func (f *file) latest() *Turn {
	if len(f.turns) == 0 {
		return nil
	}
	return f.turns[len(f.turns)-1]
}
