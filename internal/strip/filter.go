package strip

import (
	"errors"
	"io"
	"strings"
)

// A Filter passes on what is written to it, stripped. End says that the input is over.
type Filter interface {
	io.Writer
	End() error
}

// Copy writes all of in to a filter, and ends the filter, even after a read
// error. With records, a last record that lacks its NUL gets one.
func Copy(filter Filter, in io.Reader, records bool) error {
	buf := make([]byte, 64<<10)
	inRecord := false
	var readErr error
	for readErr == nil {
		var n int
		n, readErr = in.Read(buf)
		if n == 0 {
			continue
		}
		if _, err := filter.Write(buf[:n]); err != nil {
			return err
		}
		inRecord = records && buf[n-1] != 0
	}
	endErr := end(filter, inRecord)
	if errors.Is(readErr, io.EOF) {
		return endErr
	}
	return readErr
}

func end(filter Filter, inRecord bool) error {
	if inRecord {
		if _, err := filter.Write([]byte{0}); err != nil {
			return err
		}
	}
	return filter.End()
}

// Text returns data without its sequences, and with no control characters but tab and newline.
func Text(data []byte) string {
	var text strings.Builder
	w := NewWriter(&text, Options{CR: Drop})
	_, _ = w.Write(data) // a Builder never fails, and with Drop nothing is held back
	return text.String()
}
