package textenc

import (
	"bufio"
	"bytes"
)

// A Lookahead reads the start of an input, as far as that can be buffered,
// without consuming it. It waits only for what is asked of it, so it suits a live input.
type Lookahead struct {
	In   *bufio.Reader
	read int
}

func (l *Lookahead) Read(buf []byte) (int, error) {
	if _, err := l.In.Peek(l.read + 1); err != nil {
		return 0, err
	}
	n := copy(buf, l.Arrived()[l.read:])
	l.read += n
	return n, nil
}

// Arrived returns all that is there without waiting.
func (l *Lookahead) Arrived() []byte {
	head, _ := l.In.Peek(l.In.Buffered()) // which cannot fail
	return head
}

// Until waits until what has arrived is enough, or no more can, and returns it.
func (l *Lookahead) Until(enough func(head []byte) bool) []byte {
	for !enough(l.Arrived()) {
		if _, err := l.In.Peek(l.In.Buffered() + 1); err != nil {
			break
		}
	}
	return l.Arrived()
}

// Lines waits for n lines, and returns all that has arrived.
func (l *Lookahead) Lines(n int) []byte {
	return l.Until(func(head []byte) bool { return bytes.Count(head, []byte{'\n'}) >= n })
}

// HasPrefix reports whether the input starts with prefix. It waits for no more
// bytes than it takes to know.
func HasPrefix(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		head, _ := in.Peek(n) // a short one does not match
		if string(head) != prefix[:n] {
			return false
		}
	}
	return true
}
