package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// maxLine is the longest entry that is read. A longer one counts as damage.
const maxLine = 128 << 20

// A Turn is a prompt, and all that has come of it so far.
type Turn struct {
	Prompt string
	// Opening is the prompt's entry, and Entries are the later ones.
	Opening *Entry
	Entries []*Entry
	// Previous is the turn before it in its conversation, or nil.
	Previous *Turn

	file    *File
	offset  int64 // of its prompt in the file
	damaged bool  // a line that may be one of its own cannot be read
}

// A File is a transcript that may still be growing.
type File struct {
	path  string
	read  int64 // up to the end of the last whole line
	cut   bool  // there is an unfinished line after that
	turns []*Turn
	// owners has the turn of each entry, by its id. Two runs can write to one file at once.
	owners map[string]*Turn
	// early has the entries that were written before one that they follow from, by their parent's id.
	early   map[string][]*Entry
	costUSD *float64
}

func newFile(path string) *File {
	return &File{path: path, owners: map[string]*Turn{}, early: map[string][]*Entry{}}
}

// update reads the lines that have been added.
func (f *File) update() error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < f.read { // it has been written anew
		*f = *newFile(f.path)
	}
	if _, err := file.Seek(f.read, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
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
func (f *File) splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	f.cut = atEOF && len(data) > 0
	return 0, nil, nil
}

func (f *File) add(line []byte) {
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
	if _, repeated := f.owners[entry.UUID]; repeated || entry.Sidechain {
		return
	}
	if entry.Type == "cost-state" {
		f.costUSD = entry.CostUSD
	}
	f.place(entry)
}

// place gives an entry to its parent's turn. On a busy machine an answer can be written
// before its prompt. It then counts for the latest turn, and moves when its parent comes.
func (f *File) place(entry *Entry) {
	turn, hasParent := f.owners[entry.Parent]
	if turn == nil {
		turn = f.latest()
	}
	_, parentIsEarly := f.early[entry.Parent]
	followers := f.early[entry.UUID]
	mayMove := entry.Parent != "" && entry.UUID != "" && !entry.isPrompt()
	isEarly := mayMove && (!hasParent || parentIsEarly)
	if isEarly {
		f.early[entry.Parent] = append(f.early[entry.Parent], entry)
		f.early[entry.UUID] = followers // so that those that follow from it move too
	}
	switch {
	case entry.isPrompt():
		turn = &Turn{Prompt: entry.promptText(), Opening: entry, Previous: turn, file: f, offset: f.read}
		f.turns = append(f.turns, turn)
	case turn != nil && entry.matters():
		turn.Entries = append(turn.Entries, entry)
	}
	if entry.UUID != "" {
		f.owners[entry.UUID] = turn
	}
	if !isEarly {
		f.settle(entry.UUID)
	}
}

// settle moves the entries that came before their parent into its turn.
func (f *File) settle(parent string) {
	followers := f.early[parent]
	delete(f.early, parent)
	for _, follower := range followers {
		if from := f.owners[follower.UUID]; from != nil {
			from.Entries = slices.DeleteFunc(from.Entries, func(e *Entry) bool { return e == follower })
		}
		f.place(follower)
	}
}

func (f *File) latest() *Turn {
	if len(f.turns) == 0 {
		return nil
	}
	return f.turns[len(f.turns)-1]
}

// matters reports whether the entry can bear on an answer.
func (e *Entry) matters() bool {
	return e.IsMessage() || e.Type == "system" || len(e.endedTasks()) > 0
}
