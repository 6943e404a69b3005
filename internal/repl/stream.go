package repl

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/strip"
	"terminal-capture/internal/vt/screen"
)

// maxPrompt bounds the bytes of a prompt, with its escape sequences. That many bytes stay buffered until they prove to be output.
const maxPrompt = 16 << 10

// A phase is a stage in the cycle of prompt, command and output.
type phase uint8

const (
	ignoring phase = iota // before the first prompt, and between the commands of a Session
	leaving               // after the last prompt
	waiting               // at a prompt, for the next command
	typing                // the command is being echoed
	entered               // Enter has been sent, and the echo has not ended
	running               // the bytes are output, or the next prompt
)

// A stream splits the program's bytes into echoes, outputs and prompts.
type stream struct {
	output *output
	// stray receives each line that is not part of a command's output.
	stray func(line string)
	// unread, if set, receives what is printed during the ignoring phase.
	unread *unread

	mu       sync.Mutex // guards the rest
	phase    phase
	buffered []byte // the latest bytes of this phase, not yet drawn on the scratch terminal
	scratch  *scratch
	size     screen.Size
	timer    *time.Timer // calls onDelay, or is nil
	aged     int         // how many bytes were buffered when the timer was set
	// reply, if set, receives the output instead of the record.
	reply *strings.Builder

	// State since the last Enter:
	echo           echo.Sent
	upper          upperLines
	isEditorActive bool // the line editor is still active: bracketed paste has stayed on
	isRepainted    bool // the active line editor has redrawn the screen
	hasLines       bool // some output has been emitted
	wasStreamed    bool // some output was emitted while the program could still rewrite it
	isUnexpanded   bool // the only output says that history expansion failed
	wasGuess       bool // the preceding prompt was a guess
	isMarked       bool // OSC 133 has marked the start of the output
	answerAt       int  // where the echo of a secret may start in buffered, or -1

	// State since the last prompt:
	// prompt is the last prompt found. hasStray means that text has followed it, and isFalse that it has proved to be output.
	prompt            shownPrompt
	hasStray, isFalse bool
	// sinceGuess has up to maxPrompt bytes that were printed between a guessed prompt and the next Enter.
	sinceGuess []byte

	// primary is the text of the last prompt that was not a continuation prompt.
	primary string
}

func newStream(out *output, size screen.Size, stray func(line string)) *stream {
	return &stream{output: out, stray: stray, scratch: newScratch(size), size: size, answerAt: -1}
}

// Write receives the program's output. It writes final lines synchronously, so that a slow reader applies backpressure.
func (s *stream) Write(data []byte) (int, error) {
	s.add(data)
	if err := s.output.flush(); !s.output.ignoresWriteErrors {
		return len(data), err
	}
	return len(data), nil
}

// repainting matches the ways to draw above a fixed input line: a synchronized update, and a scroll region.
var repainting = regexp.MustCompile(`\x1b\[(\?2026h|\d+;\d+r)`)

func (s *stream) add(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buffered = append(s.buffered, data...)
	if s.phase == ignoring && s.unread != nil {
		s.unread.add(data)
	}
	if s.prompt.isGuess && s.phase < entered {
		s.sinceGuess = append(s.sinceGuess, data[:min(len(data), maxPrompt-len(s.sinceGuess))]...)
	}
	if s.isEditorActive {
		fresh := s.buffered[max(len(s.buffered)-len(data)-len(pasteOff), 0):]
		s.isEditorActive = !bytes.Contains(fresh, []byte(pasteOff))
		s.isRepainted = s.isEditorActive && (s.isRepainted || repainting.Match(fresh))
	}
	isPastAnyEcho := len(s.buffered) > maxPrompt+s.echo.MaxBytes()
	if s.phase == entered && (isPastAnyEcho || bytes.IndexByte(data, '\n') >= 0) {
		s.endEcho(isPastAnyEcho)
	}
	if s.phase >= entered {
		s.dropAnswer()
		s.dropBeforeMark()
	}
	if s.phase != entered && len(s.buffered) > 2*maxPrompt {
		s.release(len(s.buffered) - maxPrompt)
		s.emitScrolled()
	}
	s.setTimer()
}

// drop removes the first length bytes from the buffer.
func (s *stream) drop(length int) {
	s.buffered = append(s.buffered[:0], s.buffered[length:]...)
	s.aged = max(s.aged-length, 0)
	s.answerAt = max(s.answerAt-length, -1)
}

// endEcho drops the rest of the echo, if its end has arrived. With isAll, it ends the echo without waiting for more bytes.
func (s *stream) endEcho(isAll bool) {
	length, isKnown := s.echo.End(s.buffered, isAll)
	if isKnown || isAll {
		s.isFalse = s.isFalse || s.wasGuess && s.echo.FollowsNewPrompt(s.primary, slices.Concat(s.sinceGuess, s.buffered[:length]))
		s.drop(length)
		s.phase = running
	}
}

// release removes the first length bytes from the buffer, and draws them on the scratch terminal if they may be output.
func (s *stream) release(length int) {
	if s.phase == running || s.phase == waiting {
		s.scratch.draw(s.buffered[:length])
	}
	s.drop(length)
}

// emitScrolled emits the text that has scrolled off the scratch terminal, except what may still turn out to be a prompt.
func (s *stream) emitScrolled() {
	s.emit(s.scratch.take(s.upper.sureLength(s.scratch.text)))
}

// emitAll emits everything that is buffered or on the scratch terminal.
func (s *stream) emitAll() {
	s.release(len(s.buffered))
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
		s.isFalse = s.isFalse || s.wasGuess && s.isEchoedAgain(text)
		s.isUnexpanded = !s.hasLines && strings.Contains(s.echo.Text, "!") && noSuchEvent.MatchString(text)
		s.hasLines = true
		s.output.add(text)
	}
}

// enter starts a phase.
func (s *stream) enter(next phase) {
	s.phase = next
	s.buffered = s.buffered[:0]
	s.answerAt = -1
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
}

// leavePrompt emits what was printed at the prompt, starts the next phase, and records the screen's size.
func (s *stream) leavePrompt(next phase, size screen.Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == waiting && (len(s.buffered) > 0 || s.scratch.isUsed) {
		s.emitAll()
	}
	s.size = size
	s.enter(next)
}

// expect is called just before Enter is sent. If reply is set, it receives the output.
func (s *stream) expect(e echo.Sent, upper upperLines, reply *strings.Builder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range e.Strays(s.buffered) {
		s.stray(line)
	}
	s.enter(entered)
	s.scratch.renew(s.size)
	s.echo = e
	s.upper = upper
	s.reply = reply
	s.isEditorActive = e.InEditor
	s.isRepainted = false
	s.hasLines = false
	s.isMarked, s.isUnexpanded = false, false
	s.wasGuess = s.prompt.isGuess
	s.wasStreamed = false
}

// endAt emits the rest of the output, up to the given prompt.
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
		s.release(len(s.buffered))
		text = s.scratch.finish()
	case prompt.isContinuation && s.isEditorActive:
		s.scratch.finish()
	case prompt.mark.hasStart:
		s.scratch.draw(withoutPad(s.buffered[:s.outputEnd(prompt.mark.start)], s.size.Cols))
		text = s.upper.cut(s.scratch.finish())
	case s.overwrittenEnd(prompt.text) >= 0:
		s.scratch.draw(s.buffered[:s.overwrittenEnd(prompt.text)])
		text = s.upper.cut(s.scratch.finish())
	default:
		s.release(len(s.buffered))
		text = s.upper.cut(cutPrompt(s.scratch.finishAtCursor(), prompt.text))
	}
	s.emit(text)
	if s.reply == nil {
		s.output.endLine()
	}
}

// overwrittenEnd returns the prompt's offset in the buffer if the prompt overwrites the last line of output, and otherwise -1:
//
//	100% done\r$ █
func (s *stream) overwrittenEnd(prompt string) int {
	lineStart := bytes.LastIndexByte(s.buffered, '\n') + 1
	lastReturn := bytes.LastIndexByte(s.buffered, '\r')
	if lastReturn < lineStart || strings.TrimSpace(prompt) == "" {
		return -1
	}
	if under := strings.TrimSpace(strip.Text(s.buffered[lineStart:lastReturn])); under == "" || strings.HasSuffix(under, strings.TrimSpace(prompt)) {
		return -1 // an editor has drawn its prompt twice
	}
	for start := len(s.buffered) - len(prompt); start > lastReturn && start > len(s.buffered)-maxRow; start-- {
		if strip.Text(s.buffered[start:]) == prompt {
			return start
		}
	}
	return -1
}

// maxRow is an upper bound on the bytes in one row of a prompt.
const maxRow = 1 << 10

// stop emits the output so far of an unfinished command, without the prompt last, and starts the ignoring phase.
// It reports whether a guessed prompt has proved to be output, and resets that state for the next command.
func (s *stream) stop(last shownPrompt) (hasContinued bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == entered {
		s.endEcho(true)
	}
	if s.phase == waiting {
		s.emitAll()
	}
	if m := markIn(s.buffered); len(m.lines()) <= max(len(s.prompt.mark.lines()), 1) {
		last.mark = m
	}
	atPrompt := s.phase == waiting
	s.endAt(last)
	s.enter(ignoring)
	hasContinued = s.isFalse
	s.hasStray, s.isFalse = false, false
	if atPrompt && s.unread != nil { // so that a line typed later at this prompt is complete
		s.unread.add([]byte(strings.ReplaceAll(s.prompt.text, "\n", "\r\n")))
	}
	return hasContinued
}

// addStray reports a line that is not part of a command's output.
func (s *stream) addStray(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stray(line)
}
