package playback

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"terminal-capture/internal/format/textenc"
)

// A ttyrec is a series of frames. Each has three little-endian 32-bit numbers,
// for seconds, microseconds and length, and then that many bytes of output.
const (
	frameHeaderLength = 12
	maxFrame          = 16 << 20
)

func parseFrameHeader(header []byte) (at time.Time, length int, ok bool) {
	seconds := int64(binary.LittleEndian.Uint32(header[0:]))
	micros := int64(binary.LittleEndian.Uint32(header[4:]))
	size := binary.LittleEndian.Uint32(header[8:])
	return time.Unix(seconds, micros*1000), int(size), micros < 1e6 && size < maxFrame
}

// IsTtyrec reports whether the input starts with a frame. The format has no
// signature, but the header of a frame has NUL bytes where text has none.
func IsTtyrec(in *bufio.Reader) bool {
	ahead := textenc.Lookahead{In: in}
	head := ahead.Until(func(head []byte) bool {
		// A live input may pause after a short line or record.
		return len(head) >= frameHeaderLength || bytes.ContainsAny(head, "\n\x00")
	})
	if len(head) < frameHeaderLength {
		return false
	}
	_, length, ok := parseFrameHeader(head)
	// UTF-16 has NUL bytes too, and a frame's seconds may look like its mark. The
	// third byte of the length tells them apart: it is 0 in a frame under 64 KiB.
	isUTF16 := textenc.HasUTF16Mark(in) && head[10] != 0
	return ok && length > 0 && !isUTF16
}

// A ttyrec is an io.Reader of the output in a recording's frames.
type ttyrec struct {
	in    io.Reader
	until *time.Duration // since the first frame
	start time.Time
	frame int // its number, from 1
	left  int // of its output
}

func (t *ttyrec) Read(buf []byte) (int, error) {
	for t.left == 0 {
		if err := t.nextFrame(); err != nil {
			return 0, err
		}
	}
	n, err := t.in.Read(buf[:min(len(buf), t.left)])
	t.left -= n
	if errors.Is(err, io.EOF) && t.left > 0 {
		err = t.cutShort()
	}
	return n, err
}

func (t *ttyrec) nextFrame() error {
	var header [frameHeaderLength]byte
	t.frame++
	_, err := io.ReadFull(t.in, header[:])
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return t.cutShort()
	}
	if err != nil {
		return err
	}
	at, length, ok := parseFrameHeader(header[:])
	if t.frame == 1 {
		t.start = at
	}
	switch {
	case !ok:
		return fmt.Errorf("ttyrec frame %d has no valid header; was the file copied as text?", t.frame)
	case t.until != nil && at.Sub(t.start) > *t.until:
		return io.EOF
	}
	t.left = length
	return nil
}

func (t *ttyrec) cutShort() error { return fmt.Errorf("ttyrec frame %d is cut short", t.frame) }
