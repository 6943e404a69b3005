package ask

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrStreamDiffers means that the streamed text is not a prefix of the final answer.
var ErrStreamDiffers = errors.New("the streamed text differs from the final answer, which is printed after it; " +
	"remove --stream to print only the final answer")

// A TextStream writes Claude's text as soon as the text is certain. The transcript has each message once the
// message is complete. Until then, the message's first lines are read from the screen.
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

// extend writes the rest of text, if the output so far is a prefix of text. Trailing white space may still change, and is withheld.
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

// Finish writes the rest of the final text. If the output so far is not a prefix of text, Finish writes the
// whole text and returns ErrStreamDiffers.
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

// plainStart returns the leading lines of text that are plain sentences. Any other line may differ from what Claude wrote:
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
