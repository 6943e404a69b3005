package repl

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/strip"
	"terminal-capture/internal/vt/screen"
)

// maxPrompt is the most bytes that a prompt can take, with its sequences. So many are held back, until they are known for output.
const maxPrompt = 16 << 10

// A phase is where the dialogue stands.
type phase uint8

const (
	ignoring phase = iota // before the first prompt, and between the commands of a Session
	leaving               // after the last prompt
	waiting               // at a prompt, for the next command
	typing                // the command is being echoed
	entered               // Enter has gone, and the end of the echo has yet to come
	running               // what comes is output, or the next prompt
)

// A stream cuts what the program writes into echoes, outputs and prompts.
type stream struct {
	output *output
	// stray receives each line that is no command's.
	stray func(line string)
	// unread, if set, receives what is printed in the phase ignoring.
	unread *unread

	mu      sync.Mutex // guards the rest
	phase   phase
	held    []byte // the latest bytes of this phase, which are not on the scratch terminal
	scratch *scratch
	size    screen.Size
	timer   *time.Timer // calls onDelay, or is nil
	aged    int         // how many of the held bytes were there when it was set
	// reply, if set, takes the output in place of the record.
	reply *strings.Builder

	// Of the last Enter:
	echo         echo.Sent
	upper        upperLines
	editorHolds  bool // the line editor has not let go since
	isRepainted  bool // it has redrawn its screen meanwhile
	hasLines     bool // some output has been passed on
	wasStreamed  bool // some has while the program could still go back to it
	isUnexpanded bool // its only output says that history expansion has failed
	wasGuess     bool // the prompt before it was a guess
	isMarked     bool // OSC 133 has marked the start of the output
	answerAt     int  // where the echo of a secret may start in held, or -1
	// prompt is the last one that has been found. hasStray means that text has followed it, and isFalse that it was no prompt.
	prompt            shownPrompt
	hasStray, isFalse bool
}

func newStream(out *output, size screen.Size, stray func(line string)) *stream {
	return &stream{output: out, stray: stray, scratch: newScratch(size), size: size, answerAt: -1}
}

// Write is the session's output. It writes the lines that are sure, so that a slow reader holds the program up.
func (s *stream) Write(data []byte) (int, error) {
	s.add(data)
	if err := s.output.flush(); !s.output.ignoresWriteErrors {
		return len(data), err
	}
	return len(data), nil
}

// repainting has the ways to draw above an input line that stays: a synchronized update, and a scroll region.
var repainting = regexp.MustCompile(`\x1b\[(\?2026h|\d+;\d+r)`)

func (s *stream) add(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = append(s.held, data...)
	if s.phase == ignoring && s.unread != nil {
		s.unread.add(data)
	}
	if s.editorHolds {
		fresh := s.held[max(len(s.held)-len(data)-len(pasteOff), 0):]
		s.editorHolds = !bytes.Contains(fresh, []byte(pasteOff))
		s.isRepainted = s.editorHolds && (s.isRepainted || repainting.Match(fresh))
	}
	isPastAnyEcho := len(s.held) > maxPrompt+s.echo.MaxBytes()
	if s.phase == entered && (isPastAnyEcho || bytes.IndexByte(data, '\n') >= 0) {
		s.endEcho(isPastAnyEcho)
	}
	if s.phase >= entered {
		s.dropAnswer()
		s.dropBeforeMark()
	}
	if s.phase != entered && len(s.held) > 2*maxPrompt {
		s.release(len(s.held) - maxPrompt)
		s.passOn()
	}
	s.setTimer()
}

// drop removes the first bytes that are held.
func (s *stream) drop(length int) {
	s.held = append(s.held[:0], s.held[length:]...)
	s.aged = max(s.aged-length, 0)
	s.answerAt = max(s.answerAt-length, -1)
}

// endEcho drops the rest of the echo, if that has come. With isAll, no more is waited for.
func (s *stream) endEcho(isAll bool) {
	length, isKnown := s.echo.End(s.held, isAll)
	if isKnown || isAll {
		s.drop(length)
		s.phase = running
	}
}

// release puts the first bytes that are held on the scratch terminal, if they may be output.
func (s *stream) release(length int) {
	if s.phase == running || s.phase == waiting {
		s.scratch.draw(s.held[:length])
	}
	s.drop(length)
}

// passOn passes on the text that has left the scratch terminal, but for what may yet turn out to be a prompt.
func (s *stream) passOn() {
	s.emit(s.scratch.take(s.upper.sureLength(s.scratch.text)))
}

// passOnAll passes on all that is held or on the scratch terminal.
func (s *stream) passOnAll() {
	s.release(len(s.held))
	s.emit(s.scratch.finish())
}

func (s *stream) emit(text string) {
	switch {
	case text == "":
	case s.phase == waiting:
		for line := range strings.Lines(text) {
			isPromptAgain := s.hasStray && strings.HasSuffix(strings.TrimRight(line, " \n"), strings.TrimSpace(s.prompt.text))
			s.isFalse = s.isFalse || s.prompt.isGuess && isPromptAgain
			if !s.prompt.mayBeRedrawnAs(line) {
				s.hasStray = true
				s.stray(strings.TrimSuffix(line, "\n"))
			}
		}
	case s.reply != nil:
		s.reply.WriteString(text[:min(len(text), max(maxPrompt-s.reply.Len(), 0))])
	default:
		s.isFalse = s.isFalse || s.wasGuess && s.echo.IsEchoedAgain(text)
		s.isUnexpanded = !s.hasLines && strings.Contains(s.echo.Text, "!") && noSuchEvent.MatchString(text)
		s.hasLines = true
		s.output.add(text)
	}
}

// enter starts a phase.
func (s *stream) enter(next phase) {
	s.phase = next
	s.held = s.held[:0]
	s.answerAt = -1
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
}

// leavePrompt passes on what has been printed at the prompt. What comes next is of that phase, on a screen of that size.
func (s *stream) leavePrompt(next phase, size screen.Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == waiting && (len(s.held) > 0 || s.scratch.isUsed) {
		s.passOnAll()
	}
	s.size = size
	s.enter(next)
}

// expect is called as Enter goes. If reply is set, the output goes there.
func (s *stream) expect(e echo.Sent, upper upperLines, reply *strings.Builder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range e.Strays(s.held) {
		s.stray(line)
	}
	s.enter(entered)
	s.scratch.renew(s.size)
	s.echo = e
	s.upper = upper
	s.reply = reply
	s.editorHolds = e.InEditor
	s.isRepainted = false
	s.hasLines = false
	s.isMarked, s.isUnexpanded = false, false
	s.wasGuess = s.prompt.isGuess
	s.wasStreamed = false
}

// endAt passes on the rest of the output, which that prompt follows.
func (s *stream) endAt(prompt shownPrompt) {
	if s.phase == entered {
		s.endEcho(true)
	}
	if s.phase != running {
		return
	}
	var text string
	switch {
	case prompt.isMissing:
		s.release(len(s.held))
		text = s.scratch.finish()
	case prompt.isContinuation && s.editorHolds: // all that has come is the editor's
		s.scratch.finish()
	case prompt.mark.hasStart:
		s.scratch.draw(withoutPad(s.held[:s.outputEnd(prompt.mark.start)], s.size.Cols))
		text = s.upper.cut(s.scratch.finish())
	case s.overwrittenEnd(prompt.text) >= 0:
		s.scratch.draw(s.held[:s.overwrittenEnd(prompt.text)])
		text = s.upper.cut(s.scratch.finish())
	default:
		s.release(len(s.held))
		text = s.upper.cut(cutPrompt(s.scratch.finishAtCursor(), prompt.text))
	}
	s.emit(text)
	if s.reply == nil {
		s.output.endLine()
	}
}

// overwrittenEnd returns where the prompt starts in the held bytes, if it is drawn over the last line of output, and else -1:
//
//	100% done\r$ █
func (s *stream) overwrittenEnd(prompt string) int {
	lineStart := bytes.LastIndexByte(s.held, '\n') + 1
	lastReturn := bytes.LastIndexByte(s.held, '\r')
	if lastReturn < lineStart || strings.TrimSpace(prompt) == "" {
		return -1
	}
	if under := strings.TrimSpace(strip.Text(s.held[lineStart:lastReturn])); under == "" || strings.HasSuffix(under, strings.TrimSpace(prompt)) {
		return -1 // an editor has drawn its prompt twice
	}
	for start := len(s.held) - len(prompt); start > lastReturn && start > len(s.held)-maxRow; start-- {
		if strip.Text(s.held[start:]) == prompt {
			return start
		}
	}
	return -1
}

// maxRow is more bytes than one row of a prompt takes.
const maxRow = 1 << 10

// stop passes on what there is of a command that has not come back to a prompt, but at most to that one.
func (s *stream) stop(last shownPrompt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == entered {
		s.endEcho(true)
	}
	if s.phase == waiting {
		s.passOnAll()
	}
	if m := markIn(s.held); len(m.lines()) <= max(len(s.prompt.mark.lines()), 1) {
		last.mark = m
	}
	atPrompt := s.phase == waiting
	s.endAt(last)
	s.enter(ignoring)
	s.hasStray, s.isFalse = false, false
	if atPrompt && s.unread != nil { // so that a later line at this prompt is whole
		s.unread.add([]byte(strings.ReplaceAll(s.prompt.text, "\n", "\r\n")))
	}
}

// addStray passes on a line that is no command's output.
func (s *stream) addStray(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stray(line)
}
