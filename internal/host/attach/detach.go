package attach

import (
	"io"
	"strings"

	"terminal-capture/internal/vt/keys"
)

// maxSequence exceeds the length of any key's sequence. A longer unfinished sequence is not buffered.
const maxSequence = 64

// readKeys forwards what the user types, up to the detach keys.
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

// A detachFilter buffers input that may be the start of the detach keys. It compares legacy codes, so each line below is Ctrl+P, Ctrl+B:
//
//	0x10  0x02
//	CSI 27;5;112~  CSI 27;5;98~
//	CSI 112;5u  CSI 112;5:3u  CSI 98;5u    (with the release of P)
type detachFilter struct {
	detach     string
	held       []keyCode
	unfinished string // the start of a sequence that was split between two reads
}

// A keyCode is one control sequence or byte from the terminal, with its legacy encoding.
type keyCode struct{ sent, legacy string }

// feed returns the input to send to the program now, and whether the detach keys followed that input.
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
		f.held = append(f.held, keyCode{sent: sent, legacy: keys.AsLegacy(sent)})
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

// mayDetach reports whether the buffered keys are a prefix of the detach keys. A key release cannot start the prefix.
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

// isUnfinished reports whether input is an incomplete sequence. ESC and ESC [ count as complete, because Escape and Alt+[ send them.
func isUnfinished(input string) bool {
	length, complete := keys.SequenceLength(input)
	hasParameter := length > len("\x1b[")
	isCut := !complete && length == len(input)
	return isCut && hasParameter && length < maxSequence
}
