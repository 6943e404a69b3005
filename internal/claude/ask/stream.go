package ask

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrStreamDiffers means that text was written which is not a part of the answer.
var ErrStreamDiffers = errors.New("the text that was streamed differs from the final answer, which follows it; without --stream, only that is written")

// A TextStream writes what Claude says, as soon as that is sure. The transcript
// has each message once it is whole. Until then, the screen has its first lines.
type TextStream struct {
	Out io.Writer
	// AsDrawn writes all the screen's lines, and not only those that Markdown cannot have changed.
	AsDrawn bool

	written string
}

// Watch writes what a glimpse adds.
func (s *TextStream) Watch(g Glimpse) error {
	if s.AsDrawn {
		return s.extend(g.Shown.Text)
	}
	if g.Turn != nil && !g.Turn.Answer().Failed {
		if err := s.extend(g.Turn.Answer().AllText); err != nil {
			return err
		}
	}
	if !g.Styled {
		return nil
	}
	return s.extend(plainStart(g.Shown.Text))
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
	if _, err := io.WriteString(s.Out, rest); err != nil || agrees {
		return err
	}
	return ErrStreamDiffers
}

// plainStart returns the lines at the start of text that are plain sentences.
// Anything else may have been written in another way than it is drawn.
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
