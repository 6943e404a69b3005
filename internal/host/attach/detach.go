package attach

import (
	"io"
	"strings"

	"terminal-capture/internal/vt/keys"
)

// maxSequence is more than any key sends. An unfinished sequence beyond it is not waited for.
const maxSequence = 64

// readKeys passes on what the person types, up to the detach keys.
func readKeys(in io.Reader, detach string, typed chan<- string) error {
	defer close(typed)
	filter := detachFilter{detach: detach}
	buf := make([]byte, 4096)
	for {
		n, err := in.Read(buf)
		passed, detached := filter.feed(string(buf[:n]))
		if passed != "" && len(typed) < cap(typed) {
			typed <- passed
		}
		if detached || err != nil {
			return errDetached
		}
	}
}

// A detachFilter holds back what may be the start of the detach keys. It
// compares legacy codes, so each of these is Ctrl+P, Ctrl+B:
//
//	0x10  0x02
//	CSI 27;5;112~  CSI 27;5;98~
//	CSI 112;5u  CSI 112;5:3u  CSI 98;5u    (with the release of P)
type detachFilter struct {
	detach     string
	held       []stroke
	unfinished string // the start of a sequence that the last read cut
}

// A stroke is a control sequence or a byte from the terminal.
type stroke struct{ sent, legacy string }

// feed returns what the program is to get now, and whether the detach keys came after it.
func (f *detachFilter) feed(input string) (passed string, detached bool) {
	var out strings.Builder
	input = f.unfinished + input
	for input != "" && !isUnfinished(input) {
		length, complete := keys.SequenceLength(input)
		if !complete {
			length = 1
		}
		sent := input[:length]
		input = input[length:]
		f.held = append(f.held, stroke{sent: sent, legacy: keys.AsLegacy(sent)})
		for len(f.held) > 0 && !f.mayDetach() {
			out.WriteString(f.held[0].sent)
			f.held = f.held[1:]
		}
		if f.heldCodes() == f.detach {
			return out.String(), true
		}
	}
	f.unfinished = input
	return out.String(), false
}

// mayDetach reports whether the held strokes start the detach keys. A release starts nothing.
func (f *detachFilter) mayDetach() bool {
	return f.held[0].legacy != "" && strings.HasPrefix(f.detach, f.heldCodes())
}

func (f *detachFilter) heldCodes() string {
	var codes strings.Builder
	for _, s := range f.held {
		codes.WriteString(s.legacy)
	}
	return codes.String()
}

// isUnfinished reports whether input is a sequence whose end is still to come.
// ESC and ESC [ are not, because Escape and Alt+[ send no more than that.
func isUnfinished(input string) bool {
	length, complete := keys.SequenceLength(input)
	hasParameter := length > len("\x1b[")
	isCut := !complete && length == len(input)
	return isCut && hasParameter && length < maxSequence
}
