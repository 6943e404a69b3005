package ask

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrStreamDiffers means that text was written which is not a part of the answer.
var ErrStreamDiffers = errors.New("the streamed text differs from the final answer, which is printed after it; " +
	"remove --stream to print only the final answer")

// A TextStream writes what Claude says, as soon as that is sure. The transcript
// has each message once it is whole. Until then, the screen has its first lines.
type TextStream struct {
	Out io.Writer
	// AsDrawn writes all the screen's lines, and not only those that Markdown cannot have changed.
	AsDrawn bool

	written string
}

// Watch writes what an update adds.
func (s *TextStream) Watch(u Update) error {
	if s.AsDrawn {
		return s.extend(u.Shown.Text)
	}
	if u.Turn != nil && !u.Turn.Answer().Failed {
		if err := s.extend(u.Turn.Answer().AllText); err != nil {
			return err
		}
	}
	if !u.Styled {
		return nil
	}
	return s.extend(plainStart(u.Shown.Text))
}

// extend writes the rest of text, if it starts with all that has been written.
// White space waits for what follows it, which may replace it.
func (s *TextStream) extend(text string) error {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	rest, grows := strings.CutPrefix(text, s.written)
	if !grows || rest == "" {
		return nil
	}
	s.written = text
	_, err := io.WriteString(s.Out, rest)
	return err
}

// Finish writes the rest of the final text. If that does not go on from what has
// been written, it writes all of it, and returns ErrStreamDiffers.
func (s *TextStream) Finish(text string) error {
	rest, agrees := strings.CutPrefix(text, s.written)
	if !agrees {
		rest = "\n" + text
	}
	if s.written+rest != "" && !strings.HasSuffix(rest, "\n") {
		rest += "\n"
	}
	if _, err := io.WriteString(s.Out, rest); err != nil {
		return err
	}
	if !agrees {
		return ErrStreamDiffers
	}
	return nil
}

// plainStart returns the lines at the start of text that are plain sentences.
// Anything else may have been written in another way than it is drawn:
//
//	One.              plain
//	See **init**.py.  not plain: Claude wrote __init__
//	Two.              waits for the line above
func plainStart(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if line != "\n" && !isPlainSentence(strings.TrimSuffix(line, "\n")) {
			break
		}
		end += len(line)
	}
	return text[:end]
}

func isPlainSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	last, _ := utf8.DecodeLastRuneInString(line)
	startsWell := unicode.IsLetter(first) && !unicode.IsLower(first)
	endsWell := strings.ContainsRune(".!?:。！？：", last)
	mayBeMarkup := strings.ContainsAny(line, "*_`#[]<>&\\|~$=") || strings.Contains(line, "://") || strings.Contains(line, "  ")
	return startsWell && endsWell && !mayBeMarkup
}
